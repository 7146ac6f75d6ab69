from library.edited import EditedShelf
from library.shelf import scan
from library.tables import tables_of


def test_an_edit_reaches_text_and_cells_in_any_of_several_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folders = [tmp_path / "port", tmp_path / "sea"]
    for folder in folders:
        folder.mkdir()
        (folder / "boats.csv").write_text("Boat,Tons\nTern,12\n")
    file = scan(EditedShelf(folders, {})).books[1].file
    shelf = EditedShelf(folders, {file: [("12", "31")]}, files={file}, all_files=True)
    (book,) = scan(shelf).books
    assert book.text(1) == "Boat: Tern; Tons: 31"
    assert tables_of(book)[0].rows == (("Tern", "31"),)
    assert shelf.matched == {(file, ("12", "31"))}
