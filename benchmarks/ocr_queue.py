"""The memory that `azmina ocr` holds for a long queue: `python -m benchmarks.ocr_queue SCAN`.

Links one small scan under 600,000 names, and stops the run once 20 pages have been read.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

PAGES, IN_A_FOLDER = 600_000, 10_000


def main(scan: Path) -> None:
    with TemporaryDirectory() as temporary:
        scans, out = Path(temporary, "scans"), Path(temporary, "alto")
        for start in range(0, PAGES, IN_A_FOLDER):
            folder = scans / str(1950 + start // IN_A_FOLDER)
            folder.mkdir(parents=True)
            first = shutil.copyfile(scan, folder / f"{start:08}{scan.suffix}")
            for number in range(start + 1, start + IN_A_FOLDER):
                first.with_stem(f"{number:08}").hardlink_to(first)

        command = [sys.executable, "-c", "from azmina.cli import main; main()", "ocr", str(scans)]
        with subprocess.Popen([*command, "--out", str(out), "--workers", "1"]) as run:
            process, peak = psutil.Process(run.pid), 0
            while len(list(out.glob("*.xml"))) < 20 and run.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.5)
            worker = max(child.memory_info().rss for child in process.children())
            seconds = sum(process.cpu_times()[:2])
            run.kill()
    print(f"queue {peak / 1e6:.0f} MB and {seconds:.0f} CPU s; worker {worker / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
