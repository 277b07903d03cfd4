import { randomBytes } from 'node:crypto';
import type { PageRequest } from '../contracts/api.ts';
import { InputError, NotFound, WrongState } from '../contracts/errors.ts';
import { digestOf } from '../contracts/hash.ts';
import { parseInput } from '../contracts/parse.ts';
import type { Page } from '../contracts/run.ts';
import {
  WATCH_LIMITS,
  type Watch,
  type WatchRequest,
  type WatchRun,
  type WatchService,
  watchRequestSchema,
} from '../contracts/watch.ts';
import { StoredRuns, type StoredRunsOptions } from '../runs/stored-runs.ts';
import { sweepWith } from '../runs/sweep.ts';
import { defineWatch } from './define.ts';
import { runWatch } from './fire.ts';
import { deleteHistory, type Entry, readHistory, summaryOf } from './history.ts';
import type { Webhooks } from './outbox.ts';
import {
  changeWatch,
  createWatch,
  deleteWatch,
  findWatch,
  listWatches,
  noSuchWatch,
  removeWatchBlobs,
  type WatchRecord,
  watchView,
} from './records.ts';
import type { Schedules } from './schedules.ts';
import { nextFiring } from './timing.ts';
import { webhookSigner } from './webhook.ts';

export interface StoredWatchesOptions extends StoredRunsOptions {
  schedules: Schedules;
  webhooks?: Webhooks | undefined;
  /** Each watch runs with the settings that it was created with, and not with the current ones. */
  keepSettings?: boolean | undefined;
}

/** The watches in a store. */
export class StoredWatches implements WatchService {
  readonly #options: StoredWatchesOptions;

  constructor(options: StoredWatchesOptions) {
    this.#options = options;
  }

  async create(request: WatchRequest, idempotencyKey?: string): Promise<Watch> {
    const { services, owner, settings, schedules } = this.#options;
    const { table, blobs } = services;
    const definition = parseInput(watchRequestSchema, request, 'Bad watch');
    await this.#checkWebhooks(definition.webhooks ?? []);
    const id = idempotencyKey === undefined ? randomBytes(6).toString('hex') : digestOf([owner, idempotencyKey]);
    const watchId = `w-${id.slice(0, 24)}`;
    const others = (await listWatches(table, owner)).filter((watch) => watch.watchId !== watchId);
    if (others.length >= WATCH_LIMITS.perOwner) {
      throw new WrongState(`There are ${WATCH_LIMITS.perOwner} watches already, which is the limit; delete one.`);
    }
    const createdAt = Date.now();
    const defined = await defineWatch(blobs, watchId, definition, settings(), createdAt);
    const fresh = { ...defined, watchId, owner, createdAt, paused: false, declared: false, outbox: [] };
    const created = await createWatch(table, fresh);
    const watch = await this.#record(watchId);
    if (watch.definitionId !== defined.definitionId) {
      throw new WrongState('That idempotency key was used for another request; choose a new key.');
    }
    try {
      await schedules.put(watchView(watch));
    } catch (error) {
      // It would be listed, and never fire.
      if (created) await this.#erase(watchId);
      throw error;
    }
    return watchView(watch);
  }

  async list(): Promise<Watch[]> {
    const { services, owner, isAdmin } = this.#options;
    // The stack's own watches have no owner.
    const owners = isAdmin && owner !== undefined ? [owner, undefined] : [owner];
    const lists = await Promise.all(owners.map((one) => listWatches(services.table, one)));
    return lists
      .flat()
      .map(watchView)
      .sort((one, other) => other.createdAt - one.createdAt);
  }

  async get(watchId: string): Promise<Watch> {
    return watchView(await this.#record(watchId));
  }

  pause(watchId: string): Promise<Watch> {
    return this.#setPaused(watchId, true);
  }

  unpause(watchId: string): Promise<Watch> {
    return this.#setPaused(watchId, false);
  }

  async remove(watchId: string): Promise<void> {
    if (!(await this.#record(watchId)).declared) await this.#options.schedules.remove(watchId);
    await this.#erase(watchId);
    await sweepWith(this.#options);
  }

  async #erase(watchId: string): Promise<void> {
    const { services } = this.#options;
    await deleteWatch(services.table, watchId);
    await Promise.all([deleteHistory(services.table, watchId), removeWatchBlobs(services.blobs, watchId)]);
  }

  async run(watchId: string, idempotencyKey?: string): Promise<{ runId: string }> {
    const { services, orchestrator, settings, keepSettings } = this.#options;
    await this.#record(watchId);
    const needs = { services, orchestrator, settings: keepSettings ? undefined : settings() };
    const { runId } = await runWatch(needs, watchId, idempotencyKey && `key ${idempotencyKey}`);
    return { runId };
  }

  async history(watchId: string, page: PageRequest = {}): Promise<Page<WatchRun>> {
    await this.#record(watchId);
    const { items, cursor } = await readHistory(this.#options.services, watchId, page);
    const entries = await Promise.all(items.map((entry) => this.#withLiveStatus(entry)));
    return { items: entries.map((entry) => ({ ...entry, summary: summaryOf(entry) })), cursor };
  }

  async #withLiveStatus(entry: Entry): Promise<Entry> {
    if (entry.outcome !== 'pending') return entry;
    try {
      const { status, error } = await new StoredRuns(this.#options).summary(entry.runId);
      return { ...entry, status, error };
    } catch (error) {
      if (error instanceof NotFound) return { ...entry, status: 'failed', outcome: 'skipped' };
      throw error;
    }
  }

  async #setPaused(watchId: string, paused: boolean): Promise<Watch> {
    const { services, schedules } = this.#options;
    const before = await this.#record(watchId);
    if (!before.declared) await schedules.put({ ...watchView(before), paused });
    // The times that passed while it was paused are not caught up.
    const watch = await changeWatch(services.table, watchId, (now) =>
      now.paused === paused ? undefined : { paused, nextRunAt: nextFiring(now, Date.now()) },
    );
    if (!watch) throw noSuchWatch(watchId);
    return watchView(watch);
  }

  async #checkWebhooks(names: string[]): Promise<void> {
    const { services, webhooks = {} } = this.#options;
    const unknown = names.find((name) => !Object.hasOwn(webhooks, name));
    if (unknown !== undefined) {
      const known = Object.keys(webhooks).join(', ');
      throw new InputError(
        `There is no webhook named "${unknown}"; ${known ? `choose from: ${known}` : 'the operator has named none under "webhooks"'}.`,
      );
    }
    if (names.length > 0) await webhookSigner(services.secrets);
  }

  async #record(watchId: string): Promise<WatchRecord> {
    const { services, owner, isAdmin } = this.#options;
    const watch = await findWatch(services.table, watchId);
    if (!watch || (!isAdmin && owner !== undefined && watch.owner !== owner)) throw noSuchWatch(watchId);
    return watch;
  }
}
