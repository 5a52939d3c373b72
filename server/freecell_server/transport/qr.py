"""Links as QR codes."""

import io

import segno
from starlette.responses import Response

QR_COST = 30
SVG = "image/svg+xml"


def qr_response(link: str) -> Response:
    image = io.BytesIO()
    segno.make_qr(link).save(image, kind="svg", omitsize=True, light="#fff", border=3)
    return Response(image.getvalue(), media_type=SVG)


def qr_rows(link: str) -> list[str]:
    """Choosing the best of the eight masks would take ten times as long."""
    return ["".join(map(str, row)) for row in segno.make_qr(link, mask=2).matrix]
