// Asking the server.

export const query = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The page can't reach nameatlas. Is `nameatlas app` still running?");
  });
  if (!response.ok) throw new Error((await response.text()) || `nameatlas answered with error ${response.status}`);
  return response.json();
}

export const get = (path, parameters = {}) => request(`${path}?${query(parameters)}`);

// With `keepalive`, a pick that is on its way outlives a reload.
export const post = (path, body) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    keepalive: true,
  });
