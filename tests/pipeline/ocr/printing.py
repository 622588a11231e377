"""Draws Arabic pages for the OCR tests."""

import shutil
from functools import cache

import numpy as np
import pytest
from lxml import etree
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from PIL import Image, ImageOps

from pipeline.files import bundled

STORY = [
    "وصل رئيس الحكومة الى المدينة صباح اليوم",
    "وكان في استقباله عدد كبير من الوزراء",
    "ثم عقد مجلس النواب جلسة طويلة للبحث",
    "في قانون المدارس الجديد وشؤون التعليم",
    "وقد طلب بعض الاعضاء زيادة عدد المعلمين",
    "فوعد الوزير بالنظر في ذلك بعد شهر واحد",
]
MARKET = [
    "ارتفعت اسعار القمح في الاسواق هذا العام",
    "بسبب قلة المطر في معظم القرى والمزارع",
    "ويقول التجار ان السفن القادمة من الخارج",
    "تحمل من الحبوب ما يكفي حاجة السكان",
    "حتى نهاية فصل الشتاء وبداية الموسم",
    "ولذلك ينتظر الناس هبوط الثمن قريبا",
]

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract program")


@cache
def line(text, size=26, font="Amiri-Regular"):
    canvas = RendererAgg(size * len(text), 3 * size, 72)
    face = FontProperties(fname=bundled(f"assets/fonts/{font}.ttf"), size=size)
    canvas.draw_text(canvas.new_gc(), size, 2 * size, text, face, 0)
    ink = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., 3].copy())
    left, _, right, _ = ink.getbbox()
    return ImageOps.invert(ink.crop((left, round(0.8 * size), right, round(2.55 * size))))


def column(page, lines, right, top, width=None, size=26, font="Amiri-Regular"):
    """Lines ending at `right`, stretched to `width` as justified type would be."""
    for number, text in enumerate(lines):
        image = line(text, size, font)
        image = image.resize((width or image.width, image.height))
        page.paste(image, (right - image.width, top + number * image.height))
    return page


def page(lines=STORY):
    return column(Image.new("L", (520, 80 + 46 * len(lines)), 255), lines, 480, 40)


def words_in(alto):
    return [string.get("CONTENT") for string in etree.parse(alto).iter("{*}String")]


def share_read(words, lines):
    """Of the lines' pairs of adjacent words, so that a wrong order counts as an error."""
    truth = " ".join(lines).split()
    text = f" {' '.join(words)} "
    return np.mean([f" {truth[i]} {truth[i + 1]} " in text for i in range(len(truth) - 1)])
