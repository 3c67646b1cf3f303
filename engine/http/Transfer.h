#pragma once

#include "engine/http/Exchange.h"

#include <list>

namespace cordon {

/// What lies between an Exchange and its connection.
struct Transfer : std::enable_shared_from_this<Transfer> {
    struct Direction {
        std::list<Response> responses;
        std::string body;
        /// The trailers, once the message is whole.
        std::optional<Headers> end;
    };

    /// `itsWake` asks the connection to deliver and to send, soon.
    Transfer(Loop& itsLoop, Callback itsWake) : loop{itsLoop}, wake{std::move(itsWake)} {}

    /// Throws Protocol past a limit of interim responses.
    void receive(Response response);
    /// Runs the handlers that are due. Returns how many bytes of the body it is rid of.
    std::size_t deliver();
    /// The connection is done with it. What has arrived is still delivered.
    void release(std::optional<std::string> why = {});
    void poke();

    /// Whether the exchange was destroyed before its message was whole.
    [[nodiscard]] bool abandoned() const { return dropped && !out.end; }

    Loop& loop;
    Callback wake;
    std::shared_ptr<const Exchange::Handlers> handlers;
    Direction in;
    Direction out;
    std::optional<std::string> failure;
    unsigned responseCount = 0;
    bool reading = true;
    bool dropped = false;
    bool endTold = false;
    /// Due to be told.
    bool drained = false;
    bool hungUp = false;
};

} // namespace cordon
