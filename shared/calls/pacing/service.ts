import { LRUCache } from 'lru-cache';
import { Permanent } from '../../contracts/errors.ts';
import type { Table } from '../../store/table.ts';
import { Fluency } from './fluency.ts';
import { Latency } from './latency.ts';
import { Limiter } from './limiter.ts';
import { Outage } from './outage.ts';
import { SharedRecord } from './shared-record.ts';
import { Traffic } from './traffic.ts';

/** What a stream has just sent. Mere `bytes`, such as an opening event, count only once there has been more. */
export type Sign = 'bytes' | 'ping' | 'thinking' | 'writing';

/** Thrown by `send` when it asked nothing of the service. */
export class NotSent extends Permanent {}

/** One request to the service. A call may take several, as retries and hedges. */
export interface Attempt {
  /** Aborts this request alone: another answered first, or the work ended. */
  signal: AbortSignal;
  /** Tells of a sign of life, by default `writing`. At the first, the call's other requests are aborted. */
  progress(sign?: Sign, characters?: number): void;
}

export interface ServiceCall<T> {
  /** Calls that share a key share a quota and a record of latency, such as one model at one endpoint. */
  key: string;
  /** Your own researcher is never hedged, and neither is a page read. */
  kind: 'model' | 'search' | 'read' | 'researcher';
  /** What the request is expected to draw from a quota that counts tokens. */
  tokens?: number;
  promptTokens?: number;
  /** The model sends nothing at all while it thinks, so silence does not mean that it is late. */
  thinksUnseen?: boolean;
  /** The whole run waits for this call. */
  isUrgent?: boolean | undefined;
  /** Removed from the messages of errors, before anything stores them. */
  secrets?: (string | undefined)[];
  /** Sends one request, and throws RateLimited, Transient, Permanent or RunStopped. */
  send(attempt: Attempt): Promise<T>;
  /** Sends a tiny request that has nothing of this call's in it, to learn whether the service is up. */
  sendNeutral?(attempt: Attempt): Promise<unknown>;
}

/** What this process knows of one service. */
export interface Service {
  record: SharedRecord;
  limiter: Limiter;
  latency: Latency;
  fluency: Fluency;
  traffic: Traffic;
  outage: Outage;
}

/** Each site that is read is a service, so a long-lived process forgets the least used. */
const KEPT_SERVICES = 1_000;
const NO_TABLE = {};
const known = new WeakMap<object, LRUCache<string, Service>>();

export function serviceFor(key: string, table: Table | undefined): Service {
  const services = known.get(table ?? NO_TABLE) ?? new LRUCache({ max: KEPT_SERVICES });
  known.set(table ?? NO_TABLE, services);
  let service = services.get(key);
  if (!service) {
    const record = new SharedRecord(key, table);
    service = {
      record,
      limiter: new Limiter(record),
      latency: new Latency(record),
      fluency: new Fluency(),
      traffic: new Traffic(),
      outage: new Outage(record),
    };
    services.set(key, service);
  }
  return service;
}
