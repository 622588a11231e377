// Keeps the address and the page in step, and gives the pages' data- attributes their effect.
const Azmina = {
  READER: ["read", "source", "near", "alone", "during", "order", "page", "use"],
  QUIET: ["period", "yaw", "pitch", "zoom", "x", "y"], // changing these needs no new page
  narrow: matchMedia("(max-width: 700px)"),
  dark: matchMedia("(prefers-color-scheme: dark)"),
  sent: {},
  folds: new Map(),
  refreshes: 0,

  get theme() {
    return localStorage.theme ?? (this.dark.matches ? "dark" : "light");
  },

  // The address with some parameters replaced. An empty value removes one, except for the word.
  patched(pairs) {
    const search = new URLSearchParams(location.search);
    for (const [name] of pairs) search.delete(name);
    for (const [name, value] of pairs) if (value !== "" || name === "word") search.append(name, value);
    if (!search.has("read")) this.READER.forEach((name) => search.delete(name));
    return `?${search}`;
  },

  withDevice(pairs = []) {
    return this.patched([...pairs, ["theme", this.theme], ["narrow", this.narrow.matches ? 1 : ""]]);
  },

  remember(pairs) {
    history.replaceState(null, "", this.patched(pairs));
  },

  go(address) {
    const url = new URL(address, location);
    if (url.pathname !== location.pathname) scrollTo(0, 0);
    if (url.href !== location.href) history.pushState(null, "", url);
    this.show();
  },

  // Asks Dash for the page, or the reading panel, where its part of the address has changed.
  show() {
    const search = new URLSearchParams(location.search);
    const lang = search.get("lang") === "ar" ? "ar" : "en";
    Object.assign(document.documentElement, { lang, dir: lang === "ar" ? "rtl" : "ltr" }).dataset.theme = this.theme;
    const device = { path: location.pathname, theme: this.theme, narrow: this.narrow.matches, refreshes: this.refreshes };
    const request = (store, ignored) => {
      const key = JSON.stringify([device, [...search].filter(([name]) => !ignored.includes(name)).sort()]);
      if (key === this.sent[store]) return false;
      this.sent[store] = key;
      this.focused = document.activeElement.id;
      dash_clientside.set_props(store, { data: { ...device, search: location.search, at: Date.now() } });
      return true;
    };
    if (!request("page-request", [...this.READER, ...this.QUIET])) {
      this.player?.go(this.player.periods.indexOf(search.get("period")));
    }
    const reader = document.getElementById("reader");
    if (search.has("read")) {
      request("reader-request", this.QUIET);
      this.player?.pause();
      if (!reader.open) reader.showModal();
    } else if (reader.open) reader.close();
  },

  refresh() {
    this.refreshes += 1;
    this.show();
  },

  // A fetch that shows it is busy, and puts a failure's message near where it was asked for.
  async ask(address, options, near) {
    const alert = near.closest("form")?.querySelector("[role=alert]") ?? this.toast;
    near.ariaBusy = true;
    alert.textContent = "";
    try {
      const answer = await fetch(address, options);
      if (answer.ok) return answer;
      alert.textContent = await answer.text();
    } catch {
      alert.textContent = document.querySelector("[data-offline]").dataset.offline;
    } finally {
      near.ariaBusy = false;
    }
  },

  fields(form) {
    return [...(form?.elements ?? [])].filter((it) => it.name && it.tagName !== "BUTTON").map((it) => [it.name, it.value.trim()]);
  },

  async post(form, more = []) {
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
    const body = new FormData();
    [...this.fields(form), ...more].forEach(([name, value]) => body.append(name, value));
    const answer = await this.ask(form.dataset.action + location.search, { method: "POST", body }, form);
    if (!answer) return;
    this.refreshes += 1;
    this.go((await answer.json()) ?? location.href);
  },

  navigate(form) {
    const changed = [...form.elements].filter((it) => it.name && it.value.trim() !== it.dataset.value);
    const resets = changed.flatMap((it) => it.closest("[data-resets]")?.dataset.resets.split(" ") ?? []);
    const names = new Set([...changed.map((it) => it.name), "word", "archive"]);
    const kept = this.fields(form).filter(([name]) => names.has(name) && !resets.includes(name));
    this.go(this.patched([...resets.map((name) => [name, ""]), ...kept]));
  },

  async download(button) {
    const url = new URL(button.dataset.download, location);
    if (url.searchParams.has("only")) url.searchParams.set("only", this.player.periods[this.player.at]);
    const answer = await this.ask(url.pathname + this.patched([...this.fields(button.form), ...url.searchParams]), {}, button);
    if (!answer) return;
    const word = document.getElementById("word")?.value;
    const name = url.pathname.split("/").pop();
    const href = URL.createObjectURL(await answer.blob());
    Player.make("a", { href, download: word ? `${word}-${name}` : name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  },

  async copy(button) {
    const label = (button.dataset.label ??= button.textContent);
    // Browsers keep the clipboard from pages served over a network without HTTPS.
    if (!navigator.clipboard) return prompt(label, button.dataset.copy);
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 1500);
  },

  zoomScan(viewer, factor) {
    const sheet = viewer.firstChild;
    sheet.style.width = `${Math.min(Math.max(sheet.offsetWidth * factor, viewer.clientWidth), 12000)}px`;
    const box = sheet.querySelector("i");
    if (box) viewer.scrollTo(box.offsetLeft - (viewer.clientWidth - box.offsetWidth) / 2, box.offsetTop - viewer.clientHeight / 2);
  },

  play(element) {
    const word = element.dataset.word;
    const onStep = (period) => {
      if (this.player?.element === element) this.remember([["period", period]]);
      document.querySelectorAll("[data-period]").forEach((list) => (list.hidden = list.dataset.period !== period));
    };
    const onWord = (clicked, during, title) => {
      const own = clicked === element.dataset.label;
      const source = this.player.plots.length > 1 ? title : "";
      this.go(this.patched(Object.entries({ word, read: own ? word : clicked, near: own ? "" : word, during, source })));
    };
    this.player?.dispose();
    this.player = new Player(element, { period: new URLSearchParams(location.search).get("period"), onStep, onWord });
    this.camera = element.dataset.camera && new Camera(this.player, element.dataset.camera);
  },

  async poll(card) {
    while (card.isConnected) {
      const state = await (await this.ask(card.dataset.poll, {}, card.firstChild))?.json();
      if (state === null) return this.refresh();
      if (state) card.querySelector("[role=status]").textContent = state.text;
      const bar = card.querySelector("progress");
      state?.share ? (bar.value = state.share) : bar.removeAttribute("value");
      await new Promise((done) => setTimeout(done, 700));
    }
  },

  // Sets up whatever Dash has newly drawn.
  adopt() {
    const fresh = (selector, prepare) => document.querySelectorAll(selector).forEach((element) => {
      if (!element.adopted) prepare(Object.assign(element, { adopted: true }));
    });
    fresh("select[data-value]", (select) => (select.value = select.dataset.value));
    fresh("input[name]", (input) => Object.assign(input, { dir: "auto" }).setAttribute("data-value", input.value));
    fresh("details[id]:not([data-lazy])", (fold) => (fold.open = this.folds.get(fold.id) ?? fold.open));
    fresh("[data-poll]", (card) => this.poll(card));
    fresh(".scan", (viewer) => {
      const box = viewer.querySelector("i");
      this.zoomScan(viewer, box ? Math.max(1, 36 / (box.offsetHeight || 36)) : 1);
    });
    fresh(".article mark", (mark) => (mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 2));
    fresh("#reader-title", () => (document.getElementById("reader").scrollTop = 0));
    if (this.player && !this.player.element.isConnected) this.player = this.player.dispose();
    if (this.focused && document.activeElement === document.body) document.getElementById(this.focused)?.focus({ preventScroll: true });
    if (!window.Plotly) return; // its script calls this again when it has loaded
    fresh("[data-film]", (element) => this.play(element));
    fresh("[data-figure]", (chart) => Plotly.newPlot(Object.assign(chart, { dir: "ltr" }), {
      ...JSON.parse(chart.dataset.figure), config: { ...Player.CONFIG, responsive: true },
    }));
  },

  click(event) {
    const target = event.target.closest("a[href^='/'], button, dialog");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { set, download, copy, move, zoom, close, carry } = target.dataset;
    if (target.tagName === "A") {
      event.preventDefault();
      const carried = [...new URLSearchParams(location.search)].filter(([name]) => carry?.split(" ").includes(name));
      this.go(carry ? `${target.pathname}?${new URLSearchParams(carried)}` : target.href);
    } else if (set) {
      const word = this.player ? [["word", this.player.element.dataset.word]] : [];
      if (target.id === "language") localStorage.lang = target.lang;
      this.go(this.patched([...word, ...new URLSearchParams(set)]));
    } else if (download) this.download(target);
    else if (copy) this.copy(target);
    else if (move) this.camera.move(move);
    else if (zoom) this.zoomScan(document.querySelector(".scan"), Number(zoom));
    else if (close !== undefined || (target.id === "reader" && event.target === target && event.offsetX * (target.clientWidth - event.offsetX) < 0)) {
      document.getElementById("reader").close();
    } else if (target.id === "theme") {
      localStorage.theme = this.theme === "dark" ? "light" : "dark";
      this.show();
    }
  },

  async suggest(input) {
    const list = input.list;
    const typed = input.value;
    const answer = await fetch(`/suggest?${new URLSearchParams({ archive: list.dataset.archive, word: typed })}`).catch(() => {});
    const words = answer?.ok ? await answer.json() : [];
    // The label lets a suggestion through when it differs from what was typed, as by a hamza.
    if (input.value === typed) list.replaceChildren(...words.map((value) => Player.make("option", { value, label: value.includes(typed) ? "" : typed })));
  },

  start() {
    const on = (name, handle) => document.addEventListener(name, handle, true);
    on("click", (event) => this.click(event));
    on("submit", (event) => {
      event.preventDefault();
      const { target: form, submitter } = event;
      if (form.dataset.action) this.post(form, submitter?.name ? [[submitter.name, submitter.value]] : []);
      else if ("navigate" in form.dataset) this.navigate(form);
    });
    on("change", ({ target }) => target.tagName === "SELECT" && target.closest("[data-navigate]") && this.navigate(target.form));
    on("input", ({ target, inputType }) => {
      if (!target.list) return;
      if (inputType && inputType !== "insertReplacementText") this.suggest(target);
      else if (target.value) this.navigate(target.form); // a suggestion was chosen
    });
    on("toggle", ({ target }) => {
      if (!target.dataset?.lazy) return this.folds.set(target.id, target.open);
      const open = [...document.querySelectorAll("[data-lazy][open]")].map((fold) => fold.dataset.lazy).join(" ");
      this.remember([["open", open]]);
      if (target.open && target.querySelector(":scope > progress")) this.show();
    });
    on("close", () => new URLSearchParams(location.search).has("read") && this.go(this.patched([["read", ""]])));
    addEventListener("popstate", () => this.show());
    addEventListener("resize", () => this.player?.fit());
    [this.narrow, this.dark].forEach((query) => query.addEventListener("change", () => this.show()));
    document.getElementById("plotly").addEventListener("load", () => this.adopt());
    new MutationObserver((changes) => changes.some(({ target }) => !target.closest(".player, .chart")) && this.adopt())
      .observe(document.getElementById("azmina"), { childList: true, subtree: true });
    this.toast = document.body.appendChild(Player.make("p", { className: "toast", role: "alert", onclick: () => (this.toast.textContent = "") }));
    const preferred = localStorage.lang ?? navigator.language.slice(0, 2);
    if (preferred === "ar" && !new URLSearchParams(location.search).has("lang")) this.remember([["lang", "ar"]]);
    this.show();
  },
};

window.dash_clientside = { ...window.dash_clientside, azmina: { start: () => void setTimeout(() => Azmina.start()) } };
