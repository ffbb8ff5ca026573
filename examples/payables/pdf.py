"""Writes an invoice as a PDF of one page, and reads the fields of such a PDF."""

import re
import zlib


def write(fields: dict[str, str]) -> bytes:
    lines = (re.sub(r"[\\()]", r"\\\g<0>", f"{name}: {value}") for name, value in fields.items())
    text = "BT /F1 12 Tf 20 TL 72 770 Td\n" + "".join(f"({line}) Tj T*\n" for line in lines) + "ET"
    stream = zlib.compress(text.encode("cp1252"))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        b"/Resources << /Font << /F1 5 0 R >> >> >>",
        b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(stream), stream),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    body, table = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return body + b"xref\n0 %d\n" % size + table + trailer


def read(pdf: bytes) -> dict[str, str]:
    text = zlib.decompressobj().decompress(pdf.partition(b"stream\n")[2]).decode("cp1252")
    lines = (re.sub(r"\\(.)", r"\1", line) for line in re.findall(r"^\((.*)\) Tj", text, re.M))
    return dict(line.split(": ", 1) for line in lines)
