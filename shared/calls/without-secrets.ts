/** Anything shorter is a placeholder, such as a local server's "none", and would match ordinary words. */
const LEAST_SECRET_CHARACTERS = 6;

/** Replaces each secret, as it is and as a URL or JSON would spell it. */
export function withoutSecrets(text: string, secrets: (string | undefined)[]): string {
  return secrets
    .map((secret) => secret?.trim() ?? '')
    .filter((secret) => secret.length >= LEAST_SECRET_CHARACTERS)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .reduce((rest, spelling) => rest.replaceAll(spelling, '[key]'), text);
}

/** A URL is stored with its run, so it only says where the token goes. */
export const withToken = (url: string, token = '') => url.replace(/\{token\}|%7Btoken%7D/gi, encodeURIComponent(token));

/** The values in an address's query, any of which may be a key. */
export function secretsInUrl(url: string | undefined): string[] {
  return url && URL.canParse(url) ? [...new URL(url).searchParams.values()] : [];
}
