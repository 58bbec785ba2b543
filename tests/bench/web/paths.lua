-- For wrk: requests the paths in the file that is its argument, at random, and ends with JSON.
local requests = {}

function init(args)
    for path in io.lines(args[1]) do
        requests[#requests + 1] = wrk.format("GET", path)
    end
end

function request()
    return requests[math.random(#requests)]
end

function done(summary, latency)
    local e = summary.errors
    print(string.format('{"requests": %d, "bytes": %d, "seconds": %f, "p99_ms": %f, "errors": %d, "timeouts": %d}',
        summary.requests, summary.bytes, summary.duration / 1e6, latency:percentile(99) / 1e3,
        e.connect + e.read + e.write + e.status + e.timeout, e.timeout))
end
