"""The sentences for what can go wrong with the data folder and with records."""

from p2p_sequence.presenter.wording.causes import Explanation, wording_of
from p2p_sequence.presenter.wording.verbatim import Verbatim, command
from p2p_sequence.storage.causes import (
    Damaged,
    DamagedKey,
    FromLaterRelease,
    GameInUse,
    InvalidRecord,
    NoSuchGame,
    NoSuchRecord,
    NotOpened,
    NotWritten,
    ReusedTableId,
    UnreadableRecord,
)

_NOT_WRITTEN = {
    "key": "Could not keep your key in {folder}: {reason}.",
    "lock": "Could not lock the saved game in {folder}: {reason}.",
    "new game": "The game could not be saved in {folder}, so it did not begin: {reason}.",
    "game": "The game could not be saved in {folder}, so nothing more was sent: {reason}.",
    "record": "The game's record could not be written in {folder}: {reason}.",
}
_BEFORE_A_GAME = {
    "full": "Free some disk space, then start a new table.",
    "gone": "Check the data folder (--data-dir), then try again.",
    "busy": "Close the program that is using the data folder, then try again.",
    "other": "Check the data folder (--data-dir), then try again.",
}
_IN_A_GAME = {
    "full": "Free some disk space, then go on from the last move that was sent with: {resume}",
    "gone": "It cannot go on without that file. If you can put it back, run: {resume}",
    "busy": "Close the program that has the saved game open, then run: {resume}",
    "other": "Check the disk and the folder's permissions, then run: {resume}",
}


@wording_of.register
def _not_written(cause: NotWritten) -> Explanation:
    folder = cause.path.parent.parent
    in_a_game = cause.task in ("game", "record")
    reason = cause.detail.lower()
    if cause.trouble == "full":
        reason = "the disk is full"
    elif cause.trouble == "gone" and in_a_game:
        reason = "the saved game has been deleted or moved"
    resume = command("resume", cause.path.stem, data_dir=folder)
    advice = (_IN_A_GAME if in_a_game else _BEFORE_A_GAME)[cause.trouble]
    return Explanation(
        Verbatim(_NOT_WRITTEN[cause.task].format(folder=folder, reason=reason), folder),
        Verbatim(advice.format(resume=resume), resume),
    )


@wording_of.register
def _damaged_key(cause: DamagedKey) -> Explanation:
    text = f"Your key in {cause.path} is damaged, or was written by a later release."
    return Explanation(
        Verbatim(text, cause.path),
        "Restore it from a backup, or move it away to get a new key, or use another --name.",
    )


@wording_of.register
def _in_use(cause: GameInUse) -> Explanation:
    return Explanation(
        f"Game {cause.game} is already open in another terminal.",
        "Carry on there, or quit it first.",
    )


@wording_of.register
def _reused_id(cause: ReusedTableId) -> Explanation:
    return Explanation("This table has the id of an earlier game.", "Start a new table.")


@wording_of.register
def _damaged(cause: Damaged) -> Explanation:
    text = (
        f"The saved game {cause.path} is damaged, and playing on from it could look like cheating."
    )
    return Explanation(
        Verbatim(text, cause.path),
        "The others can vote to go on without you; your other games are unharmed.",
    )


@wording_of.register
def _from_later_release(cause: FromLaterRelease) -> Explanation:
    return Explanation(
        Verbatim(f"The saved game {cause.path} was written by a later release.", cause.path),
        "Upgrade p2p-sequence to open it.",
    )


@wording_of.register
def _not_opened(cause: NotOpened) -> Explanation:
    text = f"The saved game {cause.path} cannot be read just now ({cause.detail})."
    return Explanation(
        Verbatim(text, cause.path),
        "Quit any terminal that has it open, or check the disk, and try again.",
    )


_LIST = "`{games}` lists the saved games."
_NO_SUCH_GAME = {
    "none unfinished": ("There is no unfinished game to resume.", _LIST),
    "none finished": (
        "There is no finished game to replay.",
        "Play one with `{solo}`, or name a record's file.",
    ),
    "unknown": ("No saved game has that id.", _LIST),
    "several": (
        "Several saved games begin like that.",
        "Type more of the id; `{games}` lists them.",
    ),
    "over": ("That game is over.", "Step through it with `{replay}`."),
    "left": ("That table went on without you.", "Join them for the next game."),
    "unfinished": ("That game is unfinished, so it has no record yet.", "Go on with `{resume}`."),
    "never began": ("That game never began, so it has no record.", _LIST),
}


@wording_of.register
def _no_such_game(cause: NoSuchGame) -> Explanation:
    names = ("games", "solo", "replay", "resume")
    commands = {name: command(name, data_dir=cause.data_dir) for name in names}
    text, advice = _NO_SUCH_GAME[cause.why]
    return Explanation(text, advice.format(**commands))


@wording_of.register
def _no_such_record(cause: NoSuchRecord) -> Explanation:
    typed = cause.typed[:300] or "An empty name"
    return Explanation(
        Verbatim(f"{typed} is neither a file nor the id of a saved game.", typed),
        _LIST.format(games=command("games", data_dir=cause.data_dir)),
    )


@wording_of.register
def _unreadable_record(cause: UnreadableRecord) -> Explanation:
    return Explanation(
        f"The file cannot be read: {cause.detail.lower()}.",
        "Check its name; `p2p-sequence games` lists your records.",
    )


_SEND_AGAIN = "Ask for it again inside a zip file, which nothing on the way will change."
_TAKEN_FOR_TEXT = {
    "line ends": Explanation(
        "This is not a valid record: its line ends were converted, as if it were text.", _SEND_AGAIN
    ),
    "final newline": Explanation(
        "This is not a valid record: a newline was added after its end, as if it were text.",
        _SEND_AGAIN,
    ),
    "text": Explanation(
        "This is not a valid record: it was saved again as text, in another encoding.", _SEND_AGAIN
    ),
}
_FOR_A_BAD_RECORD = {
    "later": "Upgrade p2p-sequence to check it.",
    "damaged": "Ask another player at that table for their copy.",
    "no record": "Name a file that ends in .record, or an id from `p2p-sequence games`.",
}


@wording_of.register
def _invalid_record(cause: InvalidRecord) -> Explanation:
    if cause.kind in _TAKEN_FOR_TEXT:
        return _TAKEN_FOR_TEXT[cause.kind]
    return Explanation(wording_of(cause.error).cause, _FOR_A_BAD_RECORD[cause.kind])
