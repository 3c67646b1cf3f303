#include "engine/inspect/Disguise.h"

#include "engine/io/PipeWrapper.h"

#include <cctype>

namespace cordon {
namespace {

class WatchedPipe final : public PipeWrapper {
public:
    WatchedPipe(std::unique_ptr<Pipe> pipe, std::function<bool(std::string_view)> isDisguise,
                Callback onFound)
        : PipeWrapper{std::move(pipe)}, m_isDisguise{std::move(isDisguise)},
          m_onFound{std::move(onFound)}
    {
    }

    void start(Handlers handlers) override
    {
        handlers.onData = [this, onData = std::move(handlers.onData)](std::string_view bytes) {
            if (m_isDisguise(bytes))
                Callback{m_onFound}();
            else
                onData(bytes);
        };
        PipeWrapper::start(std::move(handlers));
    }

private:
    std::function<bool(std::string_view)> m_isDisguise;
    Callback m_onFound;
};

} // namespace

bool RequestLineWatch::finds(std::string_view bytes)
{
    constexpr std::string_view word = "http/";
    for (std::size_t at = 0; at < bytes.size() && !m_over; ++at) {
        const int letter = std::tolower(static_cast<unsigned char>(bytes[at]));
        const bool inVersion = m_matched == word.size();
        if (inVersion && (letter == '\r' || letter == '\n'))
            return true;
        m_over = letter == '\n' && !m_blank;
        m_blank = m_blank && std::isspace(letter) != 0;
        if (inVersion && (std::isdigit(letter) != 0 || std::isspace(letter) != 0 || letter == '.'))
            continue;
        if (!inVersion && letter == word[m_matched])
            ++m_matched;
        else
            m_matched = letter == word.front() ? 1 : 0;
    }
    return false;
}

std::unique_ptr<Pipe> watchedPipe(std::unique_ptr<Pipe> pipe,
                                  std::function<bool(std::string_view)> isDisguise,
                                  Callback onFound)
{
    return std::make_unique<WatchedPipe>(std::move(pipe), std::move(isDisguise),
                                         std::move(onFound));
}

} // namespace cordon
