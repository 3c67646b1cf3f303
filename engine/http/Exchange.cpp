#include "engine/http/Exchange.h"

#include "engine/http/Transfer.h"

#include <utility>

namespace cordon {

Exchange::~Exchange()
{
    if (!m_transfer)
        return;
    m_transfer->dropped = true;
    m_transfer->handlers.reset();
    m_transfer->poke();
}

void Exchange::start(Handlers handlers)
{
    m_transfer->handlers = std::make_shared<Handlers>(std::move(handlers));
    m_transfer->poke();
}

void Exchange::setReading(bool reading)
{
    if (!std::exchange(m_transfer->reading, reading) && reading)
        m_transfer->poke();
}

void Exchange::respond(Response response)
{
    requireSound(response);
    m_transfer->out.responses.push_back(std::move(response));
    m_transfer->poke();
}

void Exchange::write(std::string_view bytes)
{
    if (!m_transfer->wake || m_transfer->out.end)
        return;
    m_transfer->out.body += bytes;
    m_transfer->poke();
}

void Exchange::finish(Headers trailers)
{
    requireSound(trailers);
    m_transfer->out.end = std::move(trailers);
    m_transfer->poke();
}

std::size_t Exchange::queued() const
{
    return m_transfer->out.body.size();
}

} // namespace cordon
