"""The sentences for what can go wrong with the data folder and with records."""

from p2p_sequence.language import Phrase, tr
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
    "key": Phrase("Could not keep your key in {folder}: {reason}."),
    "lock": Phrase("Could not lock the saved game in {folder}: {reason}."),
    "new game": Phrase("The game could not be saved in {folder}, so it did not begin: {reason}."),
    "game": Phrase("The game could not be saved in {folder}, so nothing more was sent: {reason}."),
    "record": Phrase("The game's record could not be written in {folder}: {reason}."),
}
_BEFORE_A_GAME = {
    "full": Phrase("Free some disk space, then start a new table."),
    "gone": Phrase("Check the data folder (--data-dir), then try again."),
    "busy": Phrase("Close the program that is using the data folder, then try again."),
    "other": Phrase("Check the data folder (--data-dir), then try again."),
}
_IN_A_GAME = {
    "full": Phrase(
        "Free some disk space, then go on from the last move that was sent with: {resume}"
    ),
    "gone": Phrase("It cannot go on without that file. If you can put it back, run: {resume}"),
    "busy": Phrase("Close the program that has the saved game open, then run: {resume}"),
    "other": Phrase("Check the disk and the folder's permissions, then run: {resume}"),
}


@wording_of.register
def _not_written(cause: NotWritten) -> Explanation:
    folder = cause.path.parent.parent
    in_a_game = cause.task in ("game", "record")
    reason = cause.detail.lower()
    if cause.trouble == "full":
        reason = tr("the disk is full")
    elif cause.trouble == "gone" and in_a_game:
        reason = tr("the saved game has been deleted or moved")
    resume = command("resume", cause.path.stem, data_dir=folder)
    advice = (_IN_A_GAME if in_a_game else _BEFORE_A_GAME)[cause.trouble]
    return Explanation(
        Verbatim(_NOT_WRITTEN[cause.task](folder=folder, reason=reason), folder),
        Verbatim(advice(resume=resume), resume),
    )


@wording_of.register
def _damaged_key(cause: DamagedKey) -> Explanation:
    text = tr("Your key in {path} is damaged, or was written by a later release.", path=cause.path)
    return Explanation(
        Verbatim(text, cause.path),
        tr("Restore it from a backup, or move it away to get a new key, or use another --name."),
    )


@wording_of.register
def _in_use(cause: GameInUse) -> Explanation:
    return Explanation(
        tr("Game {game} is already open in another terminal.", game=cause.game),
        tr("Carry on there, or quit it first."),
    )


@wording_of.register
def _reused_id(cause: ReusedTableId) -> Explanation:
    return Explanation(tr("This table has the id of an earlier game."), tr("Start a new table."))


@wording_of.register
def _damaged(cause: Damaged) -> Explanation:
    text = tr(
        "The saved game {path} is damaged, and playing on from it could look like cheating.",
        path=cause.path,
    )
    return Explanation(
        Verbatim(text, cause.path),
        tr("The others can vote to go on without you; your other games are unharmed."),
    )


@wording_of.register
def _from_later_release(cause: FromLaterRelease) -> Explanation:
    return Explanation(
        Verbatim(
            tr("The saved game {path} was written by a later release.", path=cause.path), cause.path
        ),
        tr("Upgrade p2p-sequence to open it."),
    )


@wording_of.register
def _not_opened(cause: NotOpened) -> Explanation:
    text = tr(
        "The saved game {path} cannot be read just now ({detail}).",
        path=cause.path,
        detail=cause.detail,
    )
    return Explanation(
        Verbatim(text, cause.path),
        tr("Quit any terminal that has it open, or check the disk, and try again."),
    )


_LIST = Phrase("`{games}` lists the saved games.")
_NO_SUCH_GAME = {
    "none unfinished": (Phrase("There is no unfinished game to resume."), _LIST),
    "none finished": (
        Phrase("There is no finished game to replay."),
        Phrase("Play one with `{solo}`, or name a record's file."),
    ),
    "unknown": (Phrase("No saved game has that id."), _LIST),
    "several": (
        Phrase("Several saved games begin like that."),
        Phrase("Type more of the id; `{games}` lists them."),
    ),
    "over": (Phrase("The game is over."), Phrase("Step through it with `{replay}`.")),
    "left": (Phrase("That table went on without you."), Phrase("Join them for the next game.")),
    "unfinished": (
        Phrase("That game is unfinished, so it has no record yet."),
        Phrase("Go on with `{resume}`."),
    ),
    "never began": (Phrase("That game never began, so it has no record."), _LIST),
}


@wording_of.register
def _no_such_game(cause: NoSuchGame) -> Explanation:
    names = ("games", "solo", "replay", "resume")
    commands = {name: command(name, data_dir=cause.data_dir) for name in names}
    text, advice = _NO_SUCH_GAME[cause.why]
    return Explanation.of(text, advice, **commands)


@wording_of.register
def _no_such_record(cause: NoSuchRecord) -> Explanation:
    typed = cause.typed[:300] or '""'
    return Explanation(
        Verbatim(tr("{typed} is neither a file nor the id of a saved game.", typed=typed), typed),
        _LIST(games=command("games", data_dir=cause.data_dir)),
    )


@wording_of.register
def _unreadable_record(cause: UnreadableRecord) -> Explanation:
    return Explanation(
        tr("The file cannot be read: {reason}.", reason=cause.detail.lower()),
        tr("Check its name; `p2p-sequence games` lists your records."),
    )


_SEND_AGAIN = Phrase("Ask for it again inside a zip file, which nothing on the way will change.")
_TAKEN_FOR_TEXT = {
    "line ends": Phrase(
        "This is not a valid record: its line ends were converted, as if it were text."
    ),
    "final newline": Phrase(
        "This is not a valid record: a newline was added after its end, as if it were text."
    ),
    "text": Phrase("This is not a valid record: it was saved again as text, in another encoding."),
}
_FOR_A_BAD_RECORD = {
    "later": Phrase("Upgrade p2p-sequence to check it."),
    "damaged": Phrase("Ask another player at that table for their copy."),
    "no record": Phrase("Name a file that ends in .record, or an id from `p2p-sequence games`."),
}


@wording_of.register
def _invalid_record(cause: InvalidRecord) -> Explanation:
    if cause.kind in _TAKEN_FOR_TEXT:
        return Explanation.of(_TAKEN_FOR_TEXT[cause.kind], _SEND_AGAIN)
    return Explanation(wording_of(cause.error).cause, _FOR_A_BAD_RECORD[cause.kind]())
