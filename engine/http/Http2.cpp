#include "engine/http/Http2Fields.h"
#include "engine/http/Link.h"

#include <nghttp2/nghttp2.h>

#include <array>
#include <map>
#include <utility>

namespace cordon {
namespace {

constexpr std::uint32_t maxStreams = 128;
/// How much of one body may wait for its reader. A server is far away, and a client is not.
constexpr std::uint32_t requestWindowBytes = 256 << 10;
constexpr std::uint32_t responseWindowBytes = 2 << 20;
/// The connection's own window never holds a stream up, so one that waits delays no other.
constexpr std::int32_t connectionWindowBytes = 16 << 20;
/// More than this, and the peer is asking for answers that it does not read.
constexpr std::size_t maxQueuedFrames = 4096;
/// What HTTP/2 adds to a field's size.
constexpr std::size_t fieldOverheadBytes = 32;

std::vector<nghttp2_nv> viewOf(Headers& fields)
{
    std::vector<nghttp2_nv> view;
    view.reserve(fields.size());
    for (auto& [name, value] : fields) {
        view.push_back({reinterpret_cast<std::uint8_t*>(name.data()),
                        reinterpret_cast<std::uint8_t*>(value.data()), name.size(), value.size(),
                        NGHTTP2_NV_FLAG_NONE});
    }
    return view;
}

/// Adapts a member to nghttp2's callbacks. Only running out of memory can throw in one.
template <auto member>
constexpr std::nullptr_t callback{};
template <typename Owner, typename... Arguments, void (Owner::*member)(Arguments...)>
constexpr auto callback<member> =
    +[](nghttp2_session*, Arguments... arguments, void* owner) noexcept {
        (static_cast<Owner*>(owner)->*member)(arguments...);
        return 0;
    };

/// Either end. nghttp2's callbacks only take notes; handlers run once it has returned.
class Http2 final : public HttpClient {
public:
    Http2(Loop& loop, bool isServer, std::unique_ptr<Pipe> pipe, std::string_view opening,
          Handlers handlers)
        : m_link{loop, std::move(pipe), std::move(handlers), [this] { takeTurn(); }},
          m_isServer{isServer}, m_session{openSession(), nghttp2_session_del}
    {
        m_link.input = opening;
        const std::array<nghttp2_settings_entry, 3> settings{
            {{isServer ? NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS : NGHTTP2_SETTINGS_ENABLE_PUSH,
              isServer ? maxStreams : 0},
             {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE,
              isServer ? requestWindowBytes : responseWindowBytes},
             {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, maxHeadBytes}}};
        nghttp2_submit_settings(session(), 0, settings.data(), settings.size());
        nghttp2_session_set_local_window_size(session(), 0, 0, connectionWindowBytes);
    }

    ~Http2() override { releaseAll(); }

    [[nodiscard]] bool acceptsRequests() const override
    {
        return !m_link.closing() && !m_link.inputEnded()
               && nghttp2_session_check_request_allowed(session()) != 0;
    }

    Exchange send(Request request) override
    {
        requireSound(request);
        const auto transfer = m_link.makeTransfer();
        const bool hasBody = request.hasBody;
        Headers fields = fieldsOf(std::move(request));
        const std::int32_t id =
            acceptsRequests()
                ? nghttp2_submit_request(session(), nullptr, viewOf(fields).data(), fields.size(),
                                         hasBody ? &bodySource : nullptr, nullptr)
                : -1;
        if (id < 0)
            transfer->release("the server closed the connection");
        else
            m_streams[id].transfer = transfer;
        m_link.wake();
        return Exchange{transfer};
    }

private:
    struct Stream {
        std::shared_ptr<Transfer> transfer;
        Headers fields;
        std::size_t fieldBytes = 0;
        /// For a server, until onRequest.
        std::optional<Request> request;
        /// The peer's head has come, so further fields are trailers.
        bool headRead = false;
        /// Of the outgoing body, which is emptied only once all of it has gone.
        std::size_t sentBytes = 0;
        bool deferred = false;
        bool reset = false;
        std::string failure;
    };

    [[nodiscard]] nghttp2_session* session() const { return m_session.get(); }

    nghttp2_session* openSession()
    {
        nghttp2_session_callbacks* callbacks = nullptr;
        nghttp2_option* options = nullptr;
        nghttp2_session* made = nullptr;
        if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&options) == 0) {
            nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks,
                                                                    callback<&Http2::beginFields>);
            nghttp2_session_callbacks_set_on_header_callback(callbacks, callback<&Http2::addField>);
            nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks,
                                                                 callback<&Http2::endFrame>);
            nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks,
                                                                      callback<&Http2::addData>);
            nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(
                callbacks, callback<&Http2::noteInvalid>);
            nghttp2_session_callbacks_set_on_stream_close_callback(callbacks,
                                                                   callback<&Http2::closeStream>);
            nghttp2_option_set_no_auto_window_update(options, 1);
            nghttp2_option_set_no_closed_streams(options, 1);
            (m_isServer ? nghttp2_session_server_new2
                        : nghttp2_session_client_new2)(&made, callbacks, this, options);
        }
        nghttp2_option_del(options);
        nghttp2_session_callbacks_del(callbacks);
        if (made == nullptr)
            throw std::bad_alloc{};
        return made;
    }

    /// Null once it was reset.
    Stream* find(std::int32_t id)
    {
        const auto found = m_streams.find(id);
        return found == m_streams.end() || found->second.reset ? nullptr : &found->second;
    }

    void beginFields(const nghttp2_frame* frame)
    {
        if (m_isServer && frame->headers.cat == NGHTTP2_HCAT_REQUEST)
            m_streams[frame->hd.stream_id].transfer = m_link.makeTransfer();
    }

    void addField(const nghttp2_frame* frame, const std::uint8_t* name, std::size_t nameSize,
                  const std::uint8_t* value, std::size_t valueSize, std::uint8_t /*flags*/)
    {
        Stream* stream = find(frame->hd.stream_id);
        if (stream == nullptr)
            return;
        stream->fieldBytes += nameSize + valueSize + fieldOverheadBytes;
        if (stream->fieldBytes > maxHeadBytes)
            refuse(frame->hd.stream_id, "the headers are longer than 64 KiB");
        else
            stream->fields.push_back({{name, name + nameSize}, {value, value + valueSize}});
    }

    void endFrame(const nghttp2_frame* frame)
    {
        const bool hasFields = frame->hd.type == NGHTTP2_HEADERS;
        Stream* stream = find(frame->hd.stream_id);
        if (stream == nullptr || (!hasFields && frame->hd.type != NGHTTP2_DATA))
            return;
        const bool ends = (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
        Headers fields = std::exchange(stream->fields, {});
        stream->fieldBytes = 0;
        try {
            if (hasFields && !stream->headRead)
                readHead(*stream, std::exchange(fields, {}), ends);
            requireSound(fields);
            if (ends)
                stream->transfer->in.end = std::move(fields);
        } catch (const Error& error) {
            refuse(frame->hd.stream_id, error.what());
        }
    }

    void readHead(Stream& stream, Headers fields, bool ends) const
    {
        if (m_isServer) {
            stream.request = requestFrom(std::move(fields), ends);
            stream.headRead = true;
        } else {
            Response response = responseFrom(std::move(fields), ends);
            stream.headRead = !response.isInterim();
            stream.transfer->receive(std::move(response));
        }
    }

    void addData(std::uint8_t /*flags*/, std::int32_t id, const std::uint8_t* bytes,
                 std::size_t size)
    {
        nghttp2_session_consume_connection(session(), size);
        if (Stream* stream = find(id))
            stream->transfer->in.body.append(reinterpret_cast<const char*>(bytes), size);
    }

    /// nghttp2 has already reset the stream, or ended the connection.
    void noteInvalid(const nghttp2_frame* frame, int code)
    {
        if (code == NGHTTP2_ERR_REFUSED_STREAM || code == NGHTTP2_ERR_STREAM_CLOSED)
            return;
        m_malformed.push_back(invalidHttp2(code));
        if (Stream* stream = find(frame->hd.stream_id)) {
            stream->reset = true;
            stream->failure = m_malformed.back();
        }
    }

    static std::string invalidHttp2(int code)
    {
        return std::string{"it is not valid HTTP/2 ("} + nghttp2_strerror(code) + ')';
    }

    void closeStream(std::int32_t id, std::uint32_t code)
    {
        const auto found = m_streams.find(id);
        if (found == m_streams.end())
            return;
        Stream& stream = found->second;
        if (stream.failure.empty())
            stream.failure =
                std::string{"the stream was reset ("} + nghttp2_http2_strerror(code) + ')';
        release(stream);
        m_streams.erase(found);
    }

    void release(Stream& stream) const
    {
        Transfer& transfer = *stream.transfer;
        if (transfer.in.end && (!m_isServer || transfer.out.end))
            transfer.release();
        else
            transfer.release(stream.failure.empty() ? "the connection closed" : stream.failure);
    }

    void releaseAll()
    {
        for (auto& [id, stream] : std::exchange(m_streams, {}))
            release(stream);
    }

    void refuse(std::int32_t id, const std::string& why)
    {
        m_malformed.push_back(why);
        m_streams.at(id).failure = why;
        reset(id, NGHTTP2_PROTOCOL_ERROR);
    }

    void reset(std::int32_t id, nghttp2_error_code code)
    {
        m_streams.at(id).reset = true;
        nghttp2_submit_rst_stream(session(), 0, id, code);
    }

    ssize_t takeBody(std::int32_t id, std::uint8_t* into, std::size_t room, std::uint32_t& flags)
    {
        Stream* stream = find(id);
        if (stream == nullptr)
            return NGHTTP2_ERR_DEFERRED;
        Transfer& transfer = *stream->transfer;
        auto& [responses, body, end] = transfer.out;
        const std::size_t count = body.copy(reinterpret_cast<char*>(into), room, stream->sentBytes);
        stream->sentBytes += count;
        if (stream->sentBytes < body.size())
            return static_cast<ssize_t>(count);
        body.clear();
        stream->sentBytes = 0;
        if (count > 0) {
            transfer.drained = true;
            m_link.wake();
        }
        if (end)
            flags |= NGHTTP2_DATA_FLAG_EOF;
        if (end && !end->empty()) {
            flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
            nghttp2_submit_trailer(session(), id, viewOf(*end).data(), end->size());
        }
        stream->deferred = count == 0 && !end;
        return stream->deferred ? ssize_t{NGHTTP2_ERR_DEFERRED} : static_cast<ssize_t>(count);
    }

    static ssize_t readBody(nghttp2_session* /*session*/, std::int32_t id, std::uint8_t* into,
                            std::size_t room, std::uint32_t* flags, nghttp2_data_source* /*source*/,
                            void* self) noexcept
    {
        return static_cast<Http2*>(self)->takeBody(id, into, room, *flags);
    }
    static constexpr nghttp2_data_provider bodySource{{}, readBody};

    void takeTurn()
    {
        if (m_link.closing()) {
            releaseAll();
            return;
        }
        const auto used = nghttp2_session_mem_recv(
            session(), reinterpret_cast<const std::uint8_t*>(m_link.input.data()),
            m_link.input.size());
        m_link.input.clear();
        if (used < 0)
            m_malformed.push_back(invalidHttp2(static_cast<int>(used)));
        for (const std::string& what : std::exchange(m_malformed, {}))
            m_link.reportMalformed(what);
        if (used < 0) {
            m_link.close();
            return;
        }
        for (auto& [id, stream] : m_streams) {
            if (!stream.reset)
                advance(id, stream);
        }
        if (!flush() || m_link.inputEnded()
            || nghttp2_session_get_outbound_queue_size(session()) > maxQueuedFrames
            || (nghttp2_session_want_read(session()) == 0
                && nghttp2_session_want_write(session()) == 0))
            m_link.close();
    }

    void advance(std::int32_t id, Stream& stream)
    {
        Transfer& transfer = *stream.transfer;
        if (auto request = std::exchange(stream.request, {}))
            m_link.handlers.onRequest(std::move(*request), Exchange{stream.transfer});
        if (const std::size_t taken = transfer.deliver(); taken > 0)
            nghttp2_session_consume_stream(session(), id, taken);
        if (transfer.abandoned() || (transfer.dropped && !m_isServer)) {
            reset(id, m_isServer ? NGHTTP2_INTERNAL_ERROR : NGHTTP2_CANCEL);
            return;
        }
        for (Response& response : std::exchange(transfer.out.responses, {}))
            submit(id, std::move(response));
        if ((!transfer.out.body.empty() || transfer.out.end)
            && std::exchange(stream.deferred, false))
            nghttp2_session_resume_data(session(), id);
    }

    void submit(std::int32_t id, Response response)
    {
        const bool isInterim = response.isInterim();
        const bool hasBody = response.hasBody;
        Headers fields = fieldsOf(std::move(response));
        if (isInterim) {
            nghttp2_submit_headers(session(), 0, id, nullptr, viewOf(fields).data(), fields.size(),
                                   nullptr);
        } else {
            nghttp2_submit_response(session(), id, viewOf(fields).data(), fields.size(),
                                    hasBody ? &bodySource : nullptr);
        }
    }

    bool flush()
    {
        while (m_link.hasRoom()) {
            const std::uint8_t* bytes = nullptr;
            const ssize_t size = nghttp2_session_mem_send(session(), &bytes);
            if (size <= 0)
                return size == 0;
            m_link.output.append(reinterpret_cast<const char*>(bytes),
                                 static_cast<std::size_t>(size));
        }
        return true;
    }

    Link m_link;
    bool m_isServer;
    std::map<std::int32_t, Stream> m_streams;
    std::vector<std::string> m_malformed;
    std::unique_ptr<nghttp2_session, decltype(&nghttp2_session_del)> m_session;
};

} // namespace

std::unique_ptr<HttpConnection> serveHttp2(Loop& loop, std::unique_ptr<Pipe> client,
                                           std::string_view opening,
                                           HttpConnection::Handlers handlers)
{
    return std::make_unique<Http2>(loop, true, std::move(client), opening, std::move(handlers));
}

std::unique_ptr<HttpClient> callHttp2(Loop& loop, std::unique_ptr<Pipe> server,
                                      HttpConnection::Handlers handlers)
{
    return std::make_unique<Http2>(loop, false, std::move(server), "", std::move(handlers));
}

} // namespace cordon
