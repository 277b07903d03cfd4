import type { Context } from 'hono';
import type { Access, Caller } from '../contracts/access.ts';
import type { Check } from '../contracts/api.ts';
import type { Settings } from '../contracts/settings.ts';
import type { CheckedStep } from '../contracts/states.ts';
import type { Orchestrator } from '../runs/orchestrator.ts';
import type { Sweep } from '../runs/sweep.ts';
import type { Services } from '../store/services.ts';
import type { Webhooks } from '../watches/outbox.ts';
import type { Schedules } from '../watches/schedules.ts';

export interface ApiNeeds {
  services: Services;
  orchestrator: Orchestrator;
  /** The operator's. Its limits are also the most that a caller may ask for. */
  settings: Settings;
  schedules: Schedules;
  webhooks?: Webhooks | undefined;
  /** The authenticated caller. With none, every run and watch is visible. */
  callerOf(context: Context): Caller | undefined;
  /** Without it, no caller is an admin and every document root is open. */
  access?: Access | undefined;
  /** By default this process does it. */
  sweep?: Sweep | undefined;
  /** Has a step try its model and sources. By default this process does it. */
  check?: ((step: CheckedStep, settings: Settings) => Promise<Check[]>) | undefined;
  /** Where given, an answer too large for Lambda redirects to the link that this makes for a blob. */
  signedLink?: ((blobKey: string) => Promise<string>) | undefined;
  /** Told the cause of each 500. Standard error by default. */
  log?: ((error: unknown) => void) | undefined;
  /** The longest that a plan may take to propose. By default it fits API Gateway's 30 s. */
  planSeconds?: number | undefined;
  /** A watch keeps the settings that it was created with, where a stack's follows the current ones. */
  keepWatchSettings?: boolean | undefined;
}
