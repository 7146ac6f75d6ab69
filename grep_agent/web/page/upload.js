// Copy dropped or chosen files into the library.

import { linkTo } from "./address.js";
import { byId, counted, tell } from "./dom.js";
import { complain, notice } from "./notices.js";
import { askAbout } from "./scope.js";
import { get, request, url } from "./server.js";

async function add(file, folder) {
  const { uploadLimit } = await get("library");
  // A browser would send it all before it heard the server's refusal.
  if (file.size > uploadLimit) {
    throw new Error(`${file.name} is over the page's limit of ${uploadLimit / 1e6} MB; copy it into the folder yourself.`);
  }
  const close = notice(`Adding ${file.name}…`, { stays: true });
  const entry = await request(url("add", { name: file.name, folder }), { method: "POST", body: file }).finally(close);
  dispatchEvent(new Event("library"));
  if (!entry.readable) throw new Error(`${entry.path} was copied, but is not read. ${entry.reason}`);
  return entry.path;
}

async function addAll(files, folder = "") {
  const paths = [];
  for (const file of files) await add(file, folder).then((path) => paths.push(path), complain);
  if (paths.length === 1) {
    const read = () => (location.hash = linkTo({ file: paths[0] }));
    notice(`Added ${paths[0]}.`, { actions: { "Ask about it": () => askAbout(...paths), Read: read } });
  } else if (paths.length) {
    notice(`Added ${counted(paths.length, "file")}.`, { actions: { "Ask about them": () => askAbout(...paths) } });
  }
}

const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
const folderUnder = ({ target }) => target.closest?.("[data-folder]")?.dataset.folder ?? "";
let timer;

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  tell(byId("drop"), `Drop to copy into ${folderUnder(event) || "the library"}`);
  // dragleave fires for every element that is crossed, and not always for the window.
  clearTimeout(timer);
  timer = setTimeout(() => tell(byId("drop"), null), 500);
});

addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  tell(byId("drop"), null);
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
  if (files.length < items.length) notice("A folder cannot be dropped; open it and drop its files.", { isProblem: true });
  addAll(files.map((item) => item.getAsFile()), folderUnder(event));
});

byId("add").onclick = () => byId("chosen-files").click();
byId("chosen-files").onchange = ({ target }) => {
  addAll([...target.files]);
  target.value = "";
};
