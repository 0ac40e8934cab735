"""Images of text."""

from hbrain.documents import ocr
from hbrain.documents.layout import pages_markdown
from hbrain.documents.options import Options
from hbrain.documents.text import assemble_pages
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError


def read(data: bytes, options: Options) -> Converted:
    if not ocr.available():
        raise DocumentError(f"it is an image; {ocr.INSTALL}")
    picture = ocr.open_picture(data)
    count = picture.n_frames if picture.format == "TIFF" else 1
    options.check_pages(count)
    pages = []
    for number in range(count):
        picture.seek(number)
        pages.append(ocr.recognise(picture))
    if not any(page.parts for page in pages):
        raise DocumentError("OCR found no text in the image")
    return assemble_pages(pages_markdown(pages))
