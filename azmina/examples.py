"""Words to try first in an archive."""

import numpy as np

from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE

_SUGGESTED = {
    "ar": ("الاستقلال", "الدستور", "سوريا", "الترك", "حزب", "الأمة", "الوطن", "السيارة", "الثورة"),
    "en": ("energy", "union", "security", "program", "race", "power"),
}


def examples(archive: Archive, most: int = 6) -> list[str]:
    """Suggestions that the archive uses often enough, and then its own common words."""
    rows = [archive.row(word) for word in _SUGGESTED.get(archive.settings.language, ())]
    mapped = archive.layers[WHOLE].rows[:1000]
    common = mapped[~np.asarray(archive.function)[mapped]][:most].tolist() or mapped[:most].tolist()
    enough = 0 if not archive.has_text else 50
    found = [row for row in rows if row is not None and archive.totals[row] >= enough]
    return [archive.spellings[row] for row in dict.fromkeys(found + common)][:most]
