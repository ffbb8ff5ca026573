// The phases in which a run works, as against those in which it waits.

import { capital, duration } from "../lib/format.js";

const TONES = { reasoning: "model", guardrail: "wait", executing: "work", validating: "good" };

export const WORKING = Object.entries(TONES).map(([phase, tone]) => ({
  phase,
  tone,
  name: capital(phase),
  of: (totals) => totals.phase_seconds[phase],
}));

export const seconds = (value) => (Number(value) ? duration(value * 1000) : "0");
