"""Refusals, in the shape that OpenAI's API gives them."""

from fastapi.responses import JSONResponse


class RequestError(Exception):
    def __init__(
        self, message: str, *, status: int = 400, param: str | None = None, code: str | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.code = status, param, code

    def response(self) -> JSONResponse:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        message = str(self).encode(errors="replace").decode()  # JSON can hold lone surrogates
        error = {"message": message, "type": kind, "param": self.param, "code": self.code}
        return JSONResponse({"error": error}, self.status)
