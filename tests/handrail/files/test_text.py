import io
import unicodedata
import zipfile
from functools import partial

import pytest
from django.utils import translation

from handrail.files import UnusableFile, decode, read_bytes, read_zip
from handrail.files.sandbox import sandboxed

SAVED = [
    *(("이름,기술\n김민준,주방\n", e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp949")),
    *(("이름,기술\n김민준,주방\n", e) for e in ("utf-16-le", "utf-16-be", "utf-32")),
    ("name,skills\n김민준,bar\n", "cp949"),
    ("name\nJosé\n", "cp1252"),
    ("name\nJosé\nZoë Müller\n", "mac-roman"),
    ("INTRODUÇÃO à física – “São João”, 20 °C, 5 €\n", "cp1252"),
    ("O’Brien’s café\n", "cp1252"),
    ("Łukasz Wałęsa, Małgorzata\n", "cp1250"),
    *(("Кто написал роман? Толстой и Чехов\n", e) for e in ("cp1251", "koi8-r", "cp866")),
    ("name\nИван\n", "cp1251"),
    ("名前,スキル\n山田さん,レジ\n", "cp932"),
    ("姓名,技能\n王小明,厨房\n", "gbk"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_text_reads_the_same_in_any_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,skills\nJiří Dvořák,kuchyně\nŠárka Černá,bar\n", "cp1250"),
        ("name,skills\nAyşe Yılmaz,mutfak\nÇağrı Öztürk,kasa\n", "cp1254"),
        ("name,skills\nΓιώργος Παπαδόπουλος,κουζίνα\nΜαρία Νικολάου,ταμείο\n", "cp1253"),
    ],
)
def test_czech_turkish_and_greek_names_are_not_garbled(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_named_encoding_is_used_and_a_wrong_one_is_refused():
    assert decode(b"S\xf8ren", encoding="windows-1250") == "Sřren"
    with pytest.raises(UnusableFile, match="not valid utf-8 text"):
        decode(b"S\xf8ren", encoding="utf-8")
    with pytest.raises(UnusableFile, match="no encoding called klingon"):
        decode(b"S\xf8ren", encoding="klingon")


def test_line_ends_and_accents_take_one_form():
    assert decode(unicodedata.normalize("NFD", "é\r한\r\nb\n").encode()) == "é\n한\nb\n"


@pytest.mark.parametrize("data", [b"%PDF-1.7", bytes(range(256)) * 3, b"\xff\xfea"])
def test_what_is_not_text_is_refused_by_name(data):
    with pytest.raises(UnusableFile, match=r"^x\.txt is"):
        decode(data, "x.txt")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(UnusableFile, match="No such file"):
        read_bytes(tmp_path / "a")
    (tmp_path / "a").write_bytes(b"12345")
    with pytest.raises(UnusableFile, match="larger than"):
        read_bytes(tmp_path / "a", limit=4)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def test_an_archive_gives_its_files_under_tidy_paths():
    data = zipped({"a\\b.xml": "1", "../c": "2", "__MACOSX/._c": "", "d/": ""})
    assert read_zip(data, "q.zip") == {"a/b.xml": b"1", "c": b"2"}


def test_an_archive_over_a_limit_or_cut_short_is_refused(monkeypatch):
    data = zipped({"a": "0" * 5000, "b": ""})
    with pytest.raises(UnusableFile, match="unpacks to more"):
        read_zip(data, "q.zip", max_bytes=4999)
    monkeypatch.setattr("handrail.files.archives.MAX_FILES", 1)
    with pytest.raises(UnusableFile, match="more than 1 files"):
        read_zip(data, "q.zip")
    with pytest.raises(UnusableFile, match="damaged"):
        read_zip(data[:-30], "q.zip")


def test_a_reader_in_its_own_process_speaks_the_callers_language():
    with translation.override("ko"), pytest.raises(UnusableFile, match="텍스트 파일이 아닙니다"):
        sandboxed(partial(decode, b"%PDF-1.7", "x.txt"))
