import { GaveWay, messageOf } from '../../contracts/errors.ts';
import type { Work } from '../../contracts/work.ts';
import type { Unavailable } from '../http-errors.ts';
import { sleep } from '../sleep.ts';
import type { Outage } from './outage.ts';
import type { ServiceCall } from './service.ts';

const LOOK_EVERY_MS = 250;
/** This many failures in a row happen by chance. */
const BAD_LUCK_FAILURES = 2;
/** An answer this shortly before a request first failed suggests that the service is up. */
const NEARBY_MS = 2_000;
/** From a provider these are about its capacity. Someone's own researcher may mean one topic by them. */
const OVERLOADED = [502, 503, 529];
/** A request that ends with one of these, or with no status, may have been well for most of its time. */
const DIED_ON_THE_WAY = [502, 504, undefined];
/** After this long, a probe must show whether the service is down or only fails the requests that it is sent. */
const DOUBTED_AFTER_MS = { byNeutralRequest: 4_000, byAnotherTopic: 12_000 };
/** The head start at a probe for work that has not failed. */
const OTHERS_FIRST_MS = 500;

/** One call's part in outages: it tells a service that is down from a request that is at fault, and waits. */
export class OutageWatch {
  readonly #outage: Outage;
  readonly #kind: ServiceCall<unknown>['kind'];
  readonly #work: Work;
  readonly #failingSince: Record<string, number>;
  readonly #waitMs: number;
  #giveUpAt: number | undefined;
  #isProbe = false;
  #isUncounted = false;
  #failures = 0;
  #mayBeAtFault = false;

  constructor(outage: Outage, kind: ServiceCall<unknown>['kind'], work: Work, waitMs: number) {
    this.#outage = outage;
    this.#kind = kind;
    this.#work = work;
    this.#failingSince = work.failingSince ?? {};
    this.#waitMs = work.outagePolicy === 'wait-here' ? Number.POSITIVE_INFINITY : waitMs;
  }

  get #isDown(): boolean {
    return this.#outage.isDown(this.#work.runStartedAt);
  }

  /** Returns when the service is back, or this call is to be the probe. Throws ServiceDown after too long. */
  async waitWhileDown(): Promise<void> {
    this.#isProbe = false;
    if (!this.#isDown) return;
    this.#giveUpAt ??= Date.now() + this.#waitMs;
    await this.#work.pause('backoff', this.#poll(this.#giveUpAt), () => this.#outage.describe());
  }

  async #poll(giveUpAt: number): Promise<void> {
    const { signal } = this.#work;
    while (this.#isDown) {
      if (Date.now() >= giveUpAt) throw this.#outage.describe();
      this.#isProbe = await this.#outage.claimProbe(this.#outage.id in this.#failingSince ? OTHERS_FIRST_MS : 0);
      if (this.#isProbe) return;
      // Uneven, so that the probe is not always the same request.
      await sleep(LOOK_EVERY_MS * (0.5 + Math.random()), signal);
      signal.throwIfAborted();
      await this.#outage.refresh();
    }
  }

  /**
   * True for half of the probes of a topic that fails alone, with no other to give way to. Where more fail, a neutral
   * request proves too little: a service can be down for one kind of request.
   */
  takeNeutralProbe(): boolean {
    const [outage, { mayGiveWay, outagePolicy }] = [this.#outage, this.#work];
    const isAlone = outage.failing <= 1 && !mayGiveWay && outagePolicy !== 'wait-here';
    const isDoubted = this.#mayBeAtFault && outage.ageMs >= DOUBTED_AFTER_MS.byNeutralRequest;
    return this.#isProbe && isAlone && isDoubted && outage.isNeutralsTurn();
  }

  answered(sentAt: number, isNeutral: boolean): void {
    if (!isNeutral) delete this.#failingSince[this.#outage.id];
    void this.#outage.answered(sentAt);
  }

  /** True when the service is down, so that the failure does not count against the call. */
  async isOutage(error: Unavailable, sentAt: number, isLastTry: boolean): Promise<boolean> {
    const outage = this.#outage;
    await outage.refresh();
    const wasDown = this.#isDown;
    if (!wasDown && error.status === undefined && !outage.answeredAt) {
      error.suspect = 'address';
      return false;
    }
    this.#mayBeAtFault = !error.neverConnected && !error.retryAfterMs && error.status !== 529;
    if (wasDown) this.#failingSince[outage.id] ??= sentAt;
    if (wasDown && !this.#isProbe) return true;
    if (!wasDown && !(await this.#showsOutage(error, sentAt, isLastTry))) return false;
    await outage.pause(messageOf(error), error.retryAfterMs);
    const givesWay = this.#work.mayGiveWay && this.#mayBeAtFault;
    if (wasDown && givesWay && outage.ageMs >= DOUBTED_AFTER_MS.byAnotherTopic) throw outage.describe(GaveWay);
    return true;
  }

  async #showsOutage(error: Unavailable, sentAt: number, isLastTry: boolean): Promise<boolean> {
    const outage = this.#outage;
    const since = this.#failingSince[outage.id];
    this.#failures++;
    if (since === undefined) {
      this.#failingSince[outage.id] = DIED_ON_THE_WAY.includes(error.status) ? Date.now() : sentAt;
      this.#isUncounted = true;
      return false;
    }
    if (outage.acceptedAt > since) {
      // The service has served a later request, and still fails this one.
      error.suspect = 'request';
      return false;
    }
    if (this.#isUncounted && (isLastTry || this.#failures > BAD_LUCK_FAILURES)) {
      this.#isUncounted = false;
      if (await outage.countFailing(since, this.#work.runStartedAt)) return true;
    }
    if (!isLastTry) return false;
    const isOverloaded = this.#kind !== 'researcher' && OVERLOADED.includes(error.status ?? 0);
    if (error.neverConnected || error.retryAfterMs || isOverloaded) return true;
    if (outage.answeredAt > since - NEARBY_MS) {
      error.suspect = 'request';
      return false;
    }
    return this.#work.outagePolicy === 'wait' || this.#work.outagePolicy === 'wait-here';
  }
}
