import type { Settings } from '../contracts/settings.ts';
import { assertCanResearch } from '../contracts/settings-rules.ts';
import { urlsIn } from '../text/given-urls.ts';

/**
 * The settings for a question that the operator asks, whose addresses a model may read even with no web search.
 * Others' questions do not get this: a run on documents alone would become a way to send text to any site.
 */
export function forOwnQuestion(question: string, settings: Settings): Settings {
  const hasPages = settings.models.researcher && !settings.researcher && urlsIn(question).length > 0;
  const own = hasPages ? { ...settings, readsGivenPages: true } : settings;
  assertCanResearch(own);
  return own;
}
