FROM python:3.12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-ara \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.txt
COPY . /tmp/azmina
RUN pip install --no-cache-dir --no-deps /tmp/azmina && rm -r /tmp/azmina

RUN useradd --create-home historian && install -d -o historian /library
USER historian
ENV AZMINA_LIBRARY=/library
VOLUME /library
EXPOSE 8050

ENTRYPOINT ["azmina"]
CMD ["demo", "--host", "0.0.0.0", "--no-browser"]
