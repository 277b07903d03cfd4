import { messageOf, Permanent, RateLimited, Transient } from '../../contracts/errors.ts';
import type { Work } from '../../contracts/work.ts';
import { Unavailable } from '../http-errors.ts';
import { withoutSecrets } from '../without-secrets.ts';
import { SHARE_OF_AGE, Writing } from './fluency.ts';
import type { Ticket } from './limiter.ts';
import type { Sent } from './pace.ts';
import { NotSent, type Service, type ServiceCall, type Sign } from './service.ts';
import type { Flight } from './traffic.ts';

interface Request extends Flight {
  hedge: boolean;
  heardAt: number;
  /** Its longest silence so far, thinking apart. */
  longestGapMs: number;
  pinged: boolean;
  writing?: Writing;
  controller: AbortController;
}

interface Terms<T> {
  call: ServiceCall<T>;
  work: Work;
  service: Service;
  ticket: Ticket;
  /** How many of the call's earlier tries were cut off for silence. */
  stalls: number;
  isRetry: boolean;
  /** The service has shown that it is up. */
  onAnswer(sentAt: number): void;
}

/** A request that was cut off for its silence or slowness. */
export class Stalled extends Transient {}

const MOST_REQUESTS_AT_ONCE = 4;
/** Each time that a silence is taken for a hang, the next must be this many times as long: the service may be slow. */
const MORE_PATIENCE = 3;
/** A reply has stalled when its silence is past both, and past a share of its age. */
const STALL = { leastMs: 2_500, longestGaps: 3 };
/** How long a model may think with no sign at all. */
const THINKING_MS = { afterPings: 60_000, unseen: 120_000, inOpenBlock: 300_000 };
/** A shorter wait for the server's turn is not worth showing. */
const QUEUED_AFTER_MS = 2_000;
const LOOK_EVERY_MS = 100;

/**
 * One try at a call: its request, and any hedges. Hedges go out only while all is silent, and the first request to
 * show life is the only one kept, so two replies are never mixed or both paid for in full.
 */
export class Race<T> {
  readonly #terms: Terms<T>;
  readonly #live = new Set<Request>();
  #rescues = 0;
  #hedgeFailed = false;
  #failure: unknown;
  #lookedAt = Date.now();
  #leaveQueue: (() => void) | undefined;
  #settle: { resolve(result: T): void; reject(error: unknown): void } | undefined;

  constructor(terms: Terms<T>) {
    this.#terms = terms;
  }

  get #hedged(): boolean {
    return this.#terms.call.kind === 'model' || this.#terms.call.kind === 'search';
  }

  async run(sent: Sent): Promise<T> {
    const { signal } = this.#terms.work;
    signal.throwIfAborted();
    const abort = () => this.#settle?.reject(signal.reason);
    signal.addEventListener('abort', abort);
    const timer = this.#hedged ? setInterval(() => this.#look(), LOOK_EVERY_MS) : undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#settle = { resolve, reject };
        void this.#send(sent, false);
      });
    } finally {
      clearInterval(timer);
      this.#leaveQueue?.();
      signal.removeEventListener('abort', abort);
      for (const request of this.#live) this.#drop(request, signal.reason ?? this.#failure);
    }
  }

  async #send(sent: Sent, hedge: boolean): Promise<void> {
    const { call, service, onAnswer } = this.#terms;
    const [now, controller] = [Date.now(), new AbortController()];
    const request: Request = {
      sentAt: now,
      heardAt: now,
      state: 'silent',
      longestGapMs: 0,
      pinged: false,
      hedge,
      controller,
    };
    this.#live.add(request);
    service.traffic.flights.add(request);
    try {
      const progress = (sign: Sign = 'writing', characters = 0) => this.#heard(request, sign, characters);
      const result = await call.send({ signal: controller.signal, progress });
      progress();
      if (!this.#end(request)) return;
      if (request.writing) service.fluency.add(request.writing);
      this.#settle?.resolve(result);
    } catch (error) {
      if (error instanceof Error) error.message = withoutSecrets(error.message, call.secrets ?? []);
      if (!this.#end(request, error)) return;
      const isReply = error instanceof RateLimited || (error instanceof Permanent && !(error instanceof NotSent));
      if (isReply) onAnswer(request.sentAt);
      await this.#failed(request, sent, error);
    }
  }

  #heard(request: Request, sign: Sign, characters: number): void {
    if (!this.#live.has(request)) return;
    const { call, service, onAnswer } = this.#terms;
    const [now, before] = [Date.now(), request.state];
    if (before === 'silent' && sign === 'bytes') return;
    if (before !== 'thinking') request.longestGapMs = Math.max(request.longestGapMs, now - request.heardAt);
    request.heardAt = now;
    request.pinged ||= sign === 'ping';
    if (sign === 'thinking' || sign === 'writing') request.state = sign;
    else if (before === 'silent') request.state = 'thinking';
    if (request.state === 'writing') request.writing ??= new Writing(now);
    request.writing?.add(characters, now);
    service.latency.thinks ||= request.state === 'thinking';
    if (before !== 'writing' && request.state === 'writing') onAnswer(request.sentAt);
    if (before !== 'silent') return;
    this.#leaveQueue?.();
    service.traffic.served(request);
    if (this.#hedged) service.latency.add(now - request.sentAt, call.promptTokens ?? 0);
    if (request.hedge) service.latency.hedgeWon();
    for (const other of this.#live) if (other !== request) this.#drop(other);
  }

  async #failed({ hedge, state }: Request, sent: Sent, error: unknown): Promise<void> {
    const { limiter } = this.#terms.service;
    if (error instanceof RateLimited) await limiter.refused(sent, error);
    else if (error instanceof Unavailable && error.retryAfterMs) await limiter.pause(error);
    // A hedge that fails, even for want of budget, is no reason to give up on the call.
    const isSpare = hedge && state === 'silent';
    if (isSpare) this.#hedgeFailed = true;
    else this.#failure = error;
    const isFinal = !isSpare && !(error instanceof RateLimited || error instanceof Transient);
    if (isFinal || this.#live.size === 0) this.#settle?.reject(this.#failure ?? error);
  }

  /** False when the request had been dropped already. */
  #end(request: Request, error?: unknown): boolean {
    if (!this.#live.delete(request)) return false;
    const { call, service, work } = this.#terms;
    service.traffic.flights.delete(request);
    if (error instanceof NotSent) return true;
    work.record({
      kind: call.kind,
      start: request.sentAt,
      end: Date.now(),
      ...(request.hedge && { hedge: true }),
      ...(error !== undefined && { error: messageOf(error) }),
    });
    return true;
  }

  #drop(request: Request, reason: unknown = new Transient('another request answered first')): void {
    this.#end(request, reason);
    request.controller.abort(reason);
  }

  #look(): void {
    const now = Date.now();
    // After a busy spell, replies may be waiting unread.
    const wasBusy = now - this.#lookedAt > 2 * LOOK_EVERY_MS;
    this.#lookedAt = now;
    const [first] = this.#live;
    if (!first || wasBusy) return;
    if (first.state === 'silent') this.#hedgeIfLate(first, now);
    else if (now - first.heardAt > this.#allowedSilence(first)) this.#cutOff(now - first.heardAt);
    else if (this.#shouldStartAgain(first, now)) this.#giveUp('replied far more slowly than it usually does');
  }

  /** Only a first try is given up this soon, and never one whose thinking would be paid for twice. */
  #shouldStartAgain({ writing }: Request, now: number): boolean {
    const { call, service, stalls } = this.#terms;
    if (!writing || stalls > 0 || call.thinksUnseen || service.latency.thinks || service.limiter.throttled)
      return false;
    const { fluency, latency } = service;
    return fluency.lags(writing, now) && (fluency.isOutpaced(writing) || latency.takeHedge(call));
  }

  #allowedSilence({ state, pinged, longestGapMs, sentAt, heardAt, writing }: Request): number {
    const patience = MORE_PATIENCE ** this.#terms.stalls;
    if (state === 'thinking') return patience * (pinged ? THINKING_MS.afterPings : THINKING_MS.inOpenBlock);
    const ageMs = heardAt - sentAt;
    // Until other replies have shown how the service pauses, the wait for the first token stands in.
    const usualMs = this.#terms.service.fluency.longestPauseMs;
    const gapMs = usualMs === undefined ? longestGapMs : Math.max(usualMs, writing?.longestPauseMs ?? 0);
    return patience * Math.max(STALL.leastMs, STALL.longestGaps * gapMs, SHARE_OF_AGE * ageMs);
  }

  #hedgeIfLate(first: Request, now: number): void {
    const { call, service, ticket, stalls, isRetry } = this.#terms;
    const { latency, limiter } = service;
    if (this.#waitsItsTurn(first, now)) return;
    const silenceMs = now - Math.max(...[...this.#live].map(({ heardAt }) => heardAt));
    const { lateMs, hungMs } = latency.limits(call, isRetry || this.#live.size > 1);
    const patience = MORE_PATIENCE ** (stalls + this.#rescues);
    const isHung = silenceMs >= patience * Math.max(hungMs, call.thinksUnseen ? THINKING_MS.unseen : 0);
    // No hedge can be had, and the request may hold the very budget that one needs.
    if (isHung && this.#hedgeFailed) return void this.#cutOff(silenceMs);
    if (this.#live.size >= MOST_REQUESTS_AT_ONCE || this.#hedgeFailed) return;
    const isLate = silenceMs >= lateMs && !call.thinksUnseen && !limiter.throttled;
    const sent = (isHung || (isLate && latency.takeHedge(call))) && limiter.admitExtra(ticket);
    if (!sent) return;
    if (isHung) this.#rescues++;
    void this.#send(sent, true);
  }

  /** Time in a server's queue is neither lateness nor working time. */
  #waitsItsTurn(request: Request, now: number): boolean {
    const { service, work } = this.#terms;
    if (service.traffic.isQueued(request)) {
      if (!this.#leaveQueue && now - request.sentAt >= QUEUED_AFTER_MS) {
        const turn = new Promise<void>((resolve) => {
          this.#leaveQueue = resolve;
        });
        void work.pause('rate-limit', turn, () => 'waiting for its turn at the server');
      }
      return true;
    }
    if (this.#leaveQueue && !service.traffic.isOvertaken(request)) request.heardAt = now;
    this.#leaveQueue?.();
    this.#leaveQueue = undefined;
    return false;
  }

  #cutOff(silenceMs: number): void {
    this.#giveUp(`sent nothing for ${Math.round(silenceMs / 1000)} s`);
  }

  #giveUp(fault: string): void {
    this.#failure = new Stalled(`the ${this.#terms.call.kind} ${fault}`);
    this.#settle?.reject(this.#failure);
  }
}
