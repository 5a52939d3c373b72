// Notes in `heard` what a page asks of the speaker, the motor, the notifications and the screen.

window.heard = { notes: [], vibrations: [], notifications: [], asked: 0, locks: [], focused: 0 };

const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
  heard.notes.push(this.frequency.value);
  start.call(this, when);
};

Navigator.prototype.vibrate = (pattern) => heard.vibrations.push(pattern);

window.focus = () => heard.focused++;
window.Notification = class {
  static permission = "default";
  static async requestPermission() {
    heard.asked++;
    return (this.permission = "granted");
  }
  constructor(title) {
    this.title = title;
    heard.notifications.push(this);
  }
  close() {
    this.closed = true;
  }
};

Object.defineProperty(Navigator.prototype, "wakeLock", {
  configurable: true,
  value: {
    async request() {
      const lock = { released: false, release: async () => (lock.released = true) };
      heard.locks.push(lock);
      return lock;
    },
  },
});

// A headless tab is never hidden.
window.setHidden = (hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  if (hidden) heard.locks.forEach((lock) => lock.release());
  document.dispatchEvent(new Event("visibilitychange"));
};
