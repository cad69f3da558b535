// The student's attempts, which the browser keeps. The newest comes last.
//
// An attempt is {problem, variant, number, work, part, draft}. `variant` is the text of its problem
// file, `number` is 0 for the author's own numbers, and `work` has a list of lines for each part.

import { recall, remember } from "../keeping.js";

const MOST_KEPT = 60;
const isText = (value) => typeof value === "string";

export const isProblem = (value) => isText(value?.text);

/** A starter is the same problem in every language, though its title differs. */
const untitled = (text) => text.replace(/^title = .*$/m, "");
export const identity = ({ text, tables }) => JSON.stringify([untitled(text), tables ?? {}]);

function isSound(attempt) {
  const isWork = Array.isArray(attempt?.work) && attempt.work.every((lines) => Array.isArray(lines) && lines.every(isText));
  return isWork && isProblem(attempt.problem) && isText(attempt.variant) && isText(attempt.draft);
}

/** Storage is read each time, since another tab may have changed it. */
export function attempts() {
  const stored = recall("practice", []);
  return Array.isArray(stored) ? stored.filter(isSound) : [];
}

export const attemptsAt = (problem) => attempts().filter((each) => identity(each.problem) === identity(problem));

/** The attempt at this variant, which is new unless one is kept. */
export function attemptFor({ text, tables }, variant, isAsSet) {
  const earlier = attemptsAt({ text, tables });
  const taken = earlier.map((each) => each.number);
  const number = isAsSet && !taken.includes(0) ? 0 : Math.max(0, ...taken) + 1;
  const kept = earlier.find((each) => untitled(each.variant) === untitled(variant));
  return kept ?? { problem: { text, tables }, variant, number, work: [], part: 0, draft: "" };
}

/** A problem that was only looked at is forgotten. Return false if the browser has no room for it. */
export function keep(attempt) {
  const isOther = (each) => each.variant !== attempt.variant || identity(each.problem) !== identity(attempt.problem);
  const others = attempts().filter((each) => isOther(each) && (each.work.flat().length || each.draft || each.number));
  return remember("practice", [...others, attempt].slice(-MOST_KEPT));
}
