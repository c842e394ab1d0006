"""The desk's addresses."""

import inspect
import io
import re
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec
from flask import Flask, Response, abort, request, send_file, send_from_directory

from qbank.desk import screens
from qbank.desk.recording import checked, in_short, news_in
from qbank.desk.workload import Watcher, Workload
from qbank.files.edits import stamps
from qbank.files.key_file import find_key
from qbank.files.scans import Crop, Scans
from qbank.grader.errors import InputError
from qbank.results import kept_sheets, write_results
from qbank.results.mark_log import AnyAction, Sitting, Undone, encode_log, file_name, log_files
from qbank.results.pages import layouts
from qbank.results.regrade_file import Contents
from qbank.serving import local_site
from qbank.templates import TEMPLATES

USUAL_PORT = 8643
_MOST_BYTES = 50_000_000  # of another desk's file
_SCREENS: dict[str, Callable[..., screens.Screen]] = {
    "/": screens.overview,
    "/ids": screens.ids,
    "/readings": screens.readings,
    "/answer": screens.answer,
    "/typing": screens.typing,
    "/sheet": screens.sheet,
}


class Desk:
    """`writing` holds the options of `write_results`."""

    def __init__(self, folder: Path, marker: str, out: Path | None = None, **writing: Any) -> None:
        self._watcher, self._writing = Watcher(folder, out), writing
        self._marker, self._sitting = marker, Sitting(find_key(folder).parent, marker)
        self._turn = Lock()
        self._scans = self.workload().batch.scans_folder.absolute()
        self._notes: list[str] = []
        self._has_new_options = any(writing.values())

    def workload(self) -> Workload:
        return self._watcher.current()

    def site(self) -> Flask:
        web = local_site(_MOST_BYTES)
        for path in _SCREENS:
            web.get(path)(self._screen)
        web.get("/<any(saving, rows, answer):name>.js")(self._script)
        web.get("/pages/<page>")(self._page)
        web.get("/pages/<page>/<int:left>/<int:top>/<int:right>/<int:bottom>")(self._crop)
        web.get("/results/<path:name>")(self._result)
        web.get("/marks")(self._download)
        web.post("/actions")(self._act)
        web.post("/marks")(self._merge)
        web.post("/results")(self._write_results)
        web.errorhandler(InputError)(self._refuse)
        return web

    def _screen(self) -> str:
        screen = _SCREENS[request.path]
        _, *options = inspect.signature(screen).parameters
        query = {name: text for name, text in request.args.items() if name in options}
        with self._turn:
            name, context = screen(work := self.workload(), **query)
            if screen is screens.overview:
                context |= self._state_of_results(work)
            return self._render(name, work=work, undo=self._undo(work), **context)

    def _render(self, name: str, /, **context: Any) -> str:
        layout = layouts("desk").get_template(name)
        return layout.render(context, marker=self._marker, address=screens.address)

    def _undo(self, work: Workload) -> dict[str, str] | None:
        latest = next((a for a in reversed(work.log.done) if a.marker == self._marker), None)
        return {"id": latest.id, "text": in_short(latest)} if latest else None

    def _state_of_results(self, work: Workload) -> dict[str, Any]:
        out = self._watcher.results_folder
        written = out / kept_sheets.NAME
        sources = [*log_files(work.key.file.parent), self._scans / "pages", *work.mark_sheets]
        # The first results are followed by a regrade file of examples, which changes nothing.
        sources += [work.rules.source.path] * (work.rules.contents != Contents())
        found = stamps([written, *sources])
        is_current = written in found and all(at <= found[written][0] for at, _ in found.values())
        is_current &= not self._has_new_options
        return {"results": out, "is_current": is_current, "notes": self._notes}

    def _act(self) -> dict[str, Any]:
        try:
            action: AnyAction = msgspec.json.decode(request.get_data(), type=AnyAction)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"The request cannot be read: {error}") from None
        with self._turn:
            work = self.workload()
            # The page chooses the id, so that it can safely send an action again.
            if (saved := work.log.actions.get(action.id)) is None:
                self._sitting.append([saved := checked(work, action, self._marker)])
        if isinstance(saved, Undone):
            screen = work.log.actions[saved.undoes].screen
            return {"go": screen if re.match(r"/[a-z]+\?", screen) else "/"}
        return {"id": saved.id, "text": in_short(saved)}

    def _merge(self) -> dict[str, int]:
        with self._turn:
            if new := news_in(self.workload(), request.get_data()):
                self._sitting.append(new)
        return {"new": len(new)}

    def _download(self) -> Response:
        with self._turn:
            data = io.BytesIO(encode_log(self.workload().log.actions.values()))
        return send_file(data, "application/jsonl", True, download_name=file_name(self._marker))

    def _write_results(self) -> dict[str, str]:
        with self._turn:
            batch, out = self.workload().batch, self._watcher.results_folder
            self._notes = write_results(batch, out, **self._writing).notes
            self._has_new_options = False
        return {"go": "/"}

    def _result(self, name: str) -> Response:
        return send_from_directory(self._watcher.results_folder.absolute(), name)

    def _script(self, name: str) -> Response:
        return send_file(TEMPLATES / "desk" / f"{name}.js", "text/javascript")

    def _page(self, page: str) -> Response:
        return send_file(self._holding(page).picture(page))

    def _crop(self, page: str, left: int, top: int, right: int, bottom: int) -> Response:
        if not (left < right < 20_000 and top < bottom < 20_000):
            abort(404)
        picture = self._holding(page).crop(Crop(page, (left, top, right, bottom)))
        return Response(picture, mimetype="image/jpeg")

    def _holding(self, page: str) -> Scans:
        scans = Scans(self._scans)
        if not (re.fullmatch(r"[\w-]+", page) and scans.picture(page).is_file()):
            abort(404)
        return scans

    def _refuse(self, error: InputError) -> tuple[Any, int]:
        if request.method == "POST" or request.accept_mimetypes.best == "application/json":
            return {"error": str(error)}, 400
        return self._render("refusal.html", message=str(error), undo=None), 400
