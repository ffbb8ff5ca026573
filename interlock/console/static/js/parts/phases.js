// The phases in which a run works, as against those in which it waits.

import { capital, count } from "../lib/format.js";

const TONES = { reasoning: "model", guardrail: "wait", executing: "work", validating: "good" };

export const WORKING = Object.entries(TONES).map(([phase, tone]) => ({
  phase,
  tone,
  name: capital(phase),
  of: (totals) => totals.phase_seconds[phase],
}));

export const UNITS = { h: 3600, min: 60, s: 1 };

/** In one unit, to fit beside an axis. */
export function seconds(value) {
  const [unit, size] = Object.entries(UNITS).find(([, x]) => value >= x) ?? [];
  return unit ? `${count(value / size)} ${unit}` : `${Math.round(value * 1000)} ms`;
}
