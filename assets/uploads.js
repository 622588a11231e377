// Sends dropped or chosen files one at a time, streamed from disk, with their folders' names.
const Uploads = {
  async *walk(entry) {
    if (entry.isFile) {
      yield [entry.fullPath, await new Promise((done, fail) => entry.file(done, fail))];
      return;
    }
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise((done) => reader.readEntries(done))).length; ) {
      for (const child of batch) yield* Uploads.walk(child);
    }
  },

  async send(form, files) {
    const letters = crypto.getRandomValues(new Uint8Array(16)).map((byte) => 97 + (byte % 26));
    const draft = String.fromCharCode(...letters);
    const bar = Object.assign(form.querySelector("progress"), { hidden: false, max: files.length, value: 0 });
    for (const [name, body] of files) {
      const address = `/upload/${draft}?${new URLSearchParams({ name, lang: document.documentElement.lang })}`;
      if (!(await Azmina.ask(address, { method: "PUT", body }, form))) return;
      bar.value += 1;
    }
    if (files.length) Azmina.post(form, [["draft", draft]]);
  },

  // Calls `then` with the files that the user chooses.
  pick(kind, then) {
    const input = Object.assign(document.createElement("input"), {
      type: "file", multiple: kind !== "file", webkitdirectory: kind === "folder",
    });
    input.onchange = () => then([...input.files]);
    input.click();
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-pick]");
  if (!button) return;
  // "file" posts one small file with the rest of its form.
  Uploads.pick(button.dataset.pick, (files) => button.dataset.pick === "file"
    ? Azmina.post(button.form, [[button.name, files[0]]])
    : Uploads.send(button.form, files.map((file) => [file.webkitRelativePath || file.name, file])));
});

document.addEventListener("dragover", (event) => document.querySelector(".drop") && event.preventDefault());

document.addEventListener("drop", async (event) => {
  const form = document.querySelector(".drop")?.closest("form");
  if (!form) return;
  event.preventDefault();
  const files = [];
  for (const entry of [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean)) {
    for await (const file of Uploads.walk(entry)) files.push(file);
  }
  Uploads.send(form, files);
});
