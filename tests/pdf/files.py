"""Invented PDFs, and mail that carries them."""

from email import message_from_bytes, policy

from tests import mails

HEAD = [
    ["Alder Goods", "INVOICE"],
    ["Invoice number: 2026-0117"],
    ["Order number: AG-30771"],
    ["Order date: 26 February 2026"],
]
ROWS = [["Description", "Qty", "Amount"], ["Brass desk lamp", "1", "$80.00"], ["Linen cushion", "2", "$32.00"]]
INVOICE = [*HEAD, [], *ROWS, ["", "Subtotal", "$112.00"], ["", "Shipping", "$6.00"], ["", "Total", "$118.00"]]
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>/ID[<01><01>]" % (b"ab" * 32, b"cd" * 32)


def pdf(*pages, xml=b"", trailer=b"", padding=0):
    """Drawn column by column, from the right and from below, so that only positions give the rows."""
    names = b"/Names<</EmbeddedFiles<</Names[(Factur-X.xml)<</F(Factur-X.xml)/EF<</F 3 0 R>>>>]>>>>" if xml else b""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R%b>>" % names, b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids)]
    objects += [_stream(xml), _stream(b"0" * padding)]
    for rows in pages:
        cells = [(50 + 220 * x, 800 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
        drawn = (
            b"BT/F 10 Tf %d %d Td<%b>Tj ET" % (x, y, cell.encode("cp1252").hex().encode())
            for x, y, cell in sorted(cells, reverse=True)
        )
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]%b/Contents %d 0 R>>" % (font, len(objects) + 2)
        )
        objects.append(_stream(b"\n".join(drawn)))
    body, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    return (
        body
        + table
        + b"trailer<</Size %d/Root 1 0 R%b>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(body))
    )


def _stream(content):
    return b"<</Length %d>>stream\n%b\nendstream" % (len(content), content)


def carrying(
    *files, subject="Your invoice", text="Your invoice is attached.", kind="application/octet-stream", on="2026-03-02"
):
    message = message_from_bytes(mails.mail(subject, text, on=on), policy=policy.default)
    for content in files:
        message.add_attachment(content, *kind.split("/"), disposition="inline")
    return message.as_bytes()
