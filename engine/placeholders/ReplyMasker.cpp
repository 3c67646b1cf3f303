#include "engine/placeholders/ReplyMasker.h"

namespace cordon {

void ReplyMasker::prepare(Request& request)
{
    // By ranges, a value that the server has stored could be read a piece at a time.
    std::erase_if(request.headers, [](const Header& header) {
        return header.is("accept-encoding") || header.is("range") || header.is("if-range")
               || header.is("request-range") || header.is("x-ms-range")
               || header.is("sec-websocket-extensions") || header.is("grpc-accept-encoding");
    });
    request.headers.push_back({"Accept-Encoding", "identity"});
}

void ReplyMasker::mask(Headers& headers) const
{
    for (Header& header : headers) {
        header.name = m_masker.masked(header.name);
        header.value = m_masker.masked(header.value);
    }
}

void ReplyMasker::maskHead(Response& response)
{
    response.reason = m_masker.masked(response.reason);
    mask(response.headers);
    if (response.status == 101) {
        m_frames.emplace(m_masker);
        return;
    }
    std::erase_if(response.headers, [](const Header& each) { return each.is("accept-ranges"); });
    if (!response.hasBody)
        return;
    // A placeholder is not as long as its value.
    response.length.reset();
    const Coding coding = codingOf(response);
    requireHttp(coding != Coding::Other,
                "the reply is compressed in a way that would hide a secret from masking");
    if (coding == Coding::Identity)
        return;
    m_inflater.emplace();
    std::erase_if(response.headers, [](const Header& each) { return each.is("content-encoding"); });
}

void ReplyMasker::maskData(std::string_view bytes, const Sink& sink)
{
    if (m_frames)
        sink(m_frames->take(bytes));
    else if (m_inflater)
        m_inflater->take(bytes, [&](std::string_view plain) { sink(m_masker.take(plain)); });
    else
        sink(m_masker.take(bytes));
}

void ReplyMasker::maskEnd(Headers& trailers, const Sink& sink)
{
    if (!m_frames)
        sink(m_masker.take({}, true));
    mask(trailers);
}

} // namespace cordon
