"""PDFs, Word files and mail, as other programs write them."""

import io
from email.message import EmailMessage

import docx
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def pdf(*pages):
    """A page without text has a picture, as a scan does."""
    with rc_context({"pdf.fonttype": 42}), PdfPages(stream := io.BytesIO()) as file:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text) if text else figure.figimage([[0, 1], [1, 0]])
            file.savefig(figure)
    return stream.getvalue()


def word(text, change=None):
    file = docx.Document()
    file.add_paragraph(text)
    if change:
        change(file)
    file.save(stream := io.BytesIO())
    return stream.getvalue()


def mail(body, subject="News", sender="Søren Berg <sb@example.org>", **content):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message.set_content(body, **content)
    return message


def five_kinds(folder):
    """Files in which the scripted models of `scripted_graphs` find a fact each."""
    files = {
        "report.pdf": pdf("Nothing yet.", "", "Marta Olsen founded Halden Robotics."),
        "report.docx": word("Tom Reed sued IBM."),
        "page.html": b"<html><body><p>Tom Reed <b>visited</b> Paris.</p></body></html>",
        "note.eml": bytes(mail("Marta Olsen sued IBM.", cte="base64")),
        "plain.txt": b"Marta Olsen visited Paris.",
    }
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder
