// Numbers, times and names, as people read them.

const NONE = "–";
const format = (options) => {
  const made = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? NONE : made.format(Number(value)));
};

export const count = format({ maximumFractionDigits: 1 });
export const compact = format({ notation: "compact", maximumFractionDigits: 1 });
export const percent = format({ style: "percent", maximumFractionDigits: 1 });
// No sign: an agent's `Price` may be in any currency.
export const cost = format({ minimumFractionDigits: 4, maximumFractionDigits: 4 });

export const plural = (n, noun) => `${count(n)} ${noun}${Number(n) === 1 ? "" : "s"}`;

export const words = (name) => name.replaceAll("_", " ");

/** `target:bank` is "The target bank". */
export const dependency = (name) => `The ${name.replace(":", " ")}`;

export const capital = (name) => name.charAt(0).toUpperCase() + words(name.slice(1));

export function duration(ms) {
  if (ms == null) return NONE;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (!hours) return `${minutes} min ${seconds % 60} s`;
  return days ? `${days} d ${hours % 24} h` : `${hours} h ${minutes % 60} min`;
}

export function relative(when) {
  const seconds = (Date.parse(when) - Date.now()) / 1000;
  const far = Math.abs(seconds);
  if (far < 10) return "just now";
  const units = Object.entries({ d: 86400, h: 3600, min: 60, s: 1 });
  const [name, size] = units.find(([, size]) => far >= size);
  const amount = `${Math.round(far / size)} ${name}`;
  return seconds > 0 ? `in ${amount}` : `${amount} ago`;
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
export const moment = (when) => moments.format(new Date(when));
