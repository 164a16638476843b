// Sends dropped or chosen files one at a time, so that each shows its progress and a bad one stops no other.
{
  const form = document.getElementById("drop");
  const sending = document.getElementById("sending");
  const isClutter = (name) => new RegExp(form.dataset.clutter, "i").test(name);
  const names = new Set(); // of those sent since the queue was last empty
  let queue = Promise.resolve();
  let left = 0; // files to send, and folders to open

  const complain = (name, reason) => {
    const line = Object.assign(document.createElement("p"), { className: "notice error" });
    line.textContent = `${name}: ${reason}`;
    document.getElementById("unsent").append(line);
  };

  const post = (body) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("POST", form.action);
      request.setRequestHeader("HX-Request", "true");
      request.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
      request.upload.onprogress = ({ loaded, total }) => (sending.querySelector("progress").value = loaded / total);
      request.onloadend = () => resolve(request);
      request.send(body);
    });

  const send = async (file, name) => {
    const body = new FormData();
    body.append("files", file, "file");
    body.append("paths", name);
    const reply = await post(body);
    if (reply.status !== 204) complain(name, reasonIn(reply) ?? form.dataset.failed);
  };

  const finishOne = () => {
    sending.hidden = --left === 0;
    htmx.trigger(document.body, left ? "added" : "allAdded");
    if (!left) names.clear();
  };

  // Two files of one name that come together are two files, not two versions of one.
  const apart = (path) => {
    let name = path;
    for (let n = 2; names.has(name); n++) name = path.replace(/(\.[^./]+)?$/, ` (${n})$1`);
    names.add(name);
    return name;
  };

  const add = (file, path = file.name) => {
    if (file.size > form.dataset.mostBytes) return complain(path, form.dataset.tooLarge);
    const name = apart(path);
    const number = names.size;
    left++;
    queue = queue.then(async () => {
      sending.hidden = false;
      sending.querySelector("span").textContent = `${number} / ${names.size}`;
      sending.querySelector("b").textContent = name;
      await send(file, name);
      finishOne();
    });
  };

  const addEntry = async (entry) => {
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) return add(await new Promise((resolve, reject) => entry.file(resolve, reject)), path);
      const reader = entry.createReader();
      for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
        for (const inner of some) if (!isClutter(inner.name)) await addEntry(inner);
      }
    } catch {
      complain(path, form.dataset.closed);
    }
  };

  const addDropped = async (items) => {
    const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    left++;
    for (const [entry, file] of dropped) await (entry ? addEntry(entry) : add(file));
    finishOne();
  };

  if (form) {
    form.addEventListener("change", ({ target }) => {
      for (const file of target.files) {
        const path = file.webkitRelativePath || file.name;
        if (!path.split("/").slice(1).some(isClutter)) add(file, path);
      }
      target.value = "";
    });
    for (const type of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        form.classList.toggle("over", type === "dragover");
        if (type === "drop") addDropped([...event.dataTransfer.items].filter(({ kind }) => kind === "file"));
      });
    }
    addEventListener("beforeunload", (event) => left && event.preventDefault());
  }
}
