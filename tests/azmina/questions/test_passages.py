import pytest

from azmina.questions.citations import cite
from azmina.questions.passages import article, passages, shared_contexts
from azmina.questions.query import Query
from pipeline.messages import AzminaError
from pipeline.text.documents import Document


def marked(passage):
    return [passage.text[start:end] for start, end in passage.highlights]


@pytest.mark.parametrize("word", ["حزب", "الحرب الأهلية", "تلفزيون"])
def test_paging_reaches_every_use_that_is_counted(archive, word):
    query = Query(archive, word)
    found = passages(query, start=1910, end=1919, limit=25)
    pages = [
        passages(query, start=1910, end=1919, limit=25, page=n + 1) for n in range(found.pages)
    ]
    every = [passage for page in pages for passage in page.passages]
    assert len({passage.position for passage in every}) == found.total == query.counts[1]
    assert all(marked(passage) == [word] for passage in every)
    assert [p.date for p in every] == sorted(p.date for p in every)


def test_a_rare_word_is_quoted_as_printed(archive):
    found = passages(Query(archive, "لبنان"))
    assert found.total == 3
    assert found.passages[0].text == "ذهب عَلِيٌّ إلى لبنـــان ورأى تلفزيون"
    assert marked(found.passages[0]) == ["لبنـــان"]
    assert (
        found.passages[0].citation.footnote
        == "“مقال 0”, paper, 1 January 1910, p. 3, paper.jsonl, row 76."
    )


def test_a_fair_sample_takes_one_use_from_each_document(archive):
    query = Query(archive, "القمح")
    sample = passages(query, order="sample", limit=1000)
    documents = archive.text.corpus.documents([passage.position for passage in sample.passages])
    assert len(set(documents)) == len(documents) == sample.documents < sample.total


def test_two_words_together(archive, topics):
    wheat, barley = Query(archive, "القمح"), Query(archive, "الشعير")
    found = passages(wheat, near=barley)
    assert 0 < found.total < sum(wheat.counts)
    assert all(set(marked(passage)) == {"القمح", "الشعير"} for passage in found.passages)
    assert not passages(wheat, near=Query(archive, "الدستور")).total
    assert set() < set(shared_contexts(wheat, barley)) <= set(topics["farm"])


def test_an_article_opens_only_at_a_use_of_the_word(archive):
    query = Query(archive, "لبنان")
    position = passages(query).passages[0].position
    opened = article(query, position)
    assert opened.document.text[slice(*opened.highlight)] == "لبنـــان"
    for elsewhere in (position + 1, -1, 2**40):
        with pytest.raises(AzminaError):
            article(query, elsewhere)


def test_a_citation_keeps_the_printed_date_and_stays_text():
    title = "50% } \\input{x}\nER  - "
    document = Document("1908-07-30", "", printed_date="١ رجب ١٣٢٦", approximate=True, title=title)
    citation = cite(document, "al-manar")
    assert "١ رجب ١٣٢٦ / c. 30 July 1908" in citation.footnote
    assert "\\input" not in citation.bibtex and "50\\%" in citation.bibtex
    assert citation.bibtex.count("{") == citation.bibtex.count("}")
    assert [line for line in citation.ris.splitlines() if line.startswith("ER")] == ["ER  - "]
