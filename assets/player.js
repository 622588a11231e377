// Plays one or more Plotly figures in step. The page and the exported HTML file both use it.
class Player {
  static CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
  static GLIDE = 900;
  static HOLD = 1700;

  // `onStep(period)` and `onWord(word, period, title)` are optional.
  constructor(element, { period, onStep, onWord } = {}) {
    Object.assign(this, { element, onStep, onWord, speed: 1, timer: null });
    this.film = JSON.parse(element.dataset.film);
    this.periods = this.film.figures[0].frames.map((frame) => frame.name);
    this.at = Math.max(0, this.periods.indexOf(period));
    element.replaceChildren(this.screens(), this.controls());
    this.observer = new ResizeObserver(() => this.fit());
    this.observer.observe(element);
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey);
    this.mark();
    // Labels were spaced for these fonts.
    const fonts = ["400", "600"].map((weight) => document.fonts.load(`${weight} 16px Plex`));
    this.ready = Promise.allSettled(fonts).then(() => this.load(this.film));
  }

  static make(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  screens() {
    const { make } = Player;
    this.plots = this.film.figures.map(() => make("div", { className: "plot", dir: "ltr" }));
    const screens = this.plots.map((plot, at) => {
      const title = this.film.titles[at];
      const screen = make("div", { className: "screen", role: "img", ariaLabel: title }, plot);
      const heading = this.plots.length > 1 ? [make("h2", { dir: "auto" }, title)] : [];
      return make("div", {}, ...heading, screen);
    });
    return make("div", { className: "screens" }, ...screens);
  }

  controls() {
    const { make } = Player;
    const words = this.film.words;
    const button = (name, onclick) => make("button", { className: name, ariaLabel: words[name], title: words[name], onclick });
    this.playButton = button("play", () => this.toggle());
    this.slider = make("input", { type: "range", min: 0, max: this.periods.length - 1, ariaLabel: words.period });
    this.slider.oninput = () => this.jump(Number(this.slider.value));
    const every = Math.ceil(this.periods.length / (innerWidth < 700 ? 4 : 7));
    this.ticks = this.periods.map((period, at) =>
      make("span", { dir: "ltr", onclick: () => this.jump(at) }, make("span", {}, at % every ? "" : period)));
    const speeds = [0.5, 1, 2, 4].map((value) => make("option", { value, selected: value === 1 }, `${value}×`));
    const speed = make("select", { ariaLabel: words.speed, dir: "ltr" }, ...speeds);
    speed.onchange = () => (this.speed = Number(speed.value));
    const line = make("div", { className: "timeline" }, this.slider, make("div", { ariaHidden: true }, ...this.ticks));
    line.style.setProperty("--periods", this.periods.length);
    return make("div", { className: "transport" },
      button("previous", () => this.jump(this.at - 1)), this.playButton, button("next", () => this.jump(this.at + 1)), line, speed);
  }

  // Draws a film at the present period, with no transition.
  async load(film) {
    if (!this.element.isConnected) return;
    this.film = film;
    await Promise.all(film.figures.map(async ({ data, frames, layout }, screen) => {
      const plot = this.plots[screen];
      const frame = frames[this.at];
      const shown = data.map((trace, at) => ({ ...trace, ...frame.data[frame.traces.indexOf(at)] }));
      const fresh = !plot.layout;
      this.element.style.setProperty("--glide", "0s");
      await Plotly.react(plot, structuredClone({ data: shown, frames, layout, config: Player.CONFIG }));
      if (!fresh) return;
      plot.on("plotly_click", ({ points: [{ customdata }] }) => {
        Plotly.Fx.unhover(plot);
        if (customdata && !this.dragged) this.onWord?.(customdata, this.periods[this.at], film.titles[screen]);
      });
      plot.on("plotly_hover", ({ points }) => plot.classList.toggle("pointing", Boolean(this.onWord && points[0].customdata)));
      plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
    }));
    this.fit();
    this.element.dataset.drawn = "true";
  }

  // The figure is laid out once, at the scene's size, and scaled as a whole, so labels keep apart.
  fit() {
    const { width, height } = this.film.figures[0].layout;
    const room = Math.max(innerHeight - 300, innerWidth < 700 ? height : height * 0.7);
    for (const plot of this.plots) {
      const screen = plot.parentElement;
      this.scale = Math.min(screen.parentElement.clientWidth / width, room / height);
      Object.assign(screen.style, { width: `${width * this.scale}px`, height: `${height * this.scale}px` });
      plot.style.transform = `scale(${this.scale})`;
      if (plot.layout) plot._fullLayout._calcInverseTransform?.(plot);
    }
  }

  mark() {
    this.slider.value = this.at;
    this.slider.ariaValueText = this.periods[this.at];
    this.element.dataset.shown = this.periods[this.at];
    this.ticks.forEach((tick, at) => tick.classList.toggle("now", at === this.at));
    this.onStep?.(this.periods[this.at]);
  }

  async go(at) {
    if (at < 0 || at >= this.periods.length || at === this.at) return;
    this.at = at;
    this.mark();
    await this.ready;
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : Player.GLIDE / this.speed;
    this.element.style.setProperty("--glide", `${duration}ms`);
    const motion = { mode: "immediate", transition: { duration, easing: "cubic-in-out" }, frame: { duration, redraw: false } };
    for (const plot of this.plots.filter((each) => each.layout)) {
      Plotly.Fx.unhover(plot);
      Plotly.animate(plot, [this.periods[this.at]], motion).catch(() => {}); // it rejects when overtaken
    }
  }

  jump(at) {
    this.pause();
    this.go(at);
  }

  toggle() {
    if (this.timer) return this.pause();
    const step = () => {
      this.go((this.at + 1) % this.periods.length);
      if (this.at === this.periods.length - 1) this.pause();
      else this.timer = setTimeout(step, (Player.GLIDE + Player.HOLD) / this.speed);
    };
    this.label("pause");
    step();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.label("play");
  }

  label(name) {
    Object.assign(this.playButton, { className: name, ariaLabel: this.film.words[name], title: this.film.words[name] });
  }

  key(event) {
    const typing = event.target.closest("input:not([type=range]), textarea, select, dialog, .table");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    const forward = { ArrowRight: 1, ArrowLeft: -1 }[event.key] * (document.dir === "rtl" ? -1 : 1);
    if (forward) this.jump(this.at + forward);
    else if (event.key === " " && !event.target.closest("button, summary")) this.toggle();
    else return;
    event.preventDefault();
  }

  dispose() {
    this.pause();
    this.observer.disconnect();
    document.removeEventListener("keydown", this.onKey);
    this.plots.forEach((plot) => plot.layout && Plotly.purge(plot));
  }
}
