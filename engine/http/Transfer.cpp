#include "engine/http/Transfer.h"

#include <utility>

namespace cordon {
namespace {

constexpr unsigned maxResponses = 100;

} // namespace

void Transfer::receive(Response response)
{
    if (++responseCount > maxResponses)
        throw Error{ErrorCode::Protocol, "there are too many interim responses"};
    in.responses.push_back(std::move(response));
}

std::size_t Transfer::deliver()
{
    const auto told = handlers; // A handler may drop the exchange.
    const auto tell = [&](auto Exchange::Handlers::* handler, auto&&... arguments) {
        if (!dropped && (*told).*handler)
            ((*told).*handler)(std::forward<decltype(arguments)>(arguments)...);
    };
    if (!told && !dropped)
        return 0;
    for (; !in.responses.empty(); in.responses.pop_front())
        tell(&Exchange::Handlers::onResponse, std::move(in.responses.front()));
    const std::size_t taken = reading || dropped ? in.body.size() : 0;
    if (taken > 0) {
        tell(&Exchange::Handlers::onData, std::string_view{in.body});
        in.body.clear();
    }
    if (reading && in.end && in.body.empty() && !std::exchange(endTold, true))
        tell(&Exchange::Handlers::onEnd, std::move(*in.end));
    if (std::exchange(drained, false))
        tell(&Exchange::Handlers::onDrain);
    if (std::exchange(hungUp, false))
        tell(&Exchange::Handlers::onHangUp);
    if (failure) {
        tell(&Exchange::Handlers::onFailed, *failure);
        handlers.reset();
    }
    return taken;
}

void Transfer::release(std::optional<std::string> why)
{
    failure = std::move(why);
    wake = {};
    drained = drained || !out.body.empty();
    out.body.clear();
    poke();
}

void Transfer::poke()
{
    if (wake)
        wake();
    else if (!dropped)
        loop.post([self = shared_from_this()] { self->deliver(); });
}

} // namespace cordon
