#pragma once

#include "engine/base/Error.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace cordon::test {

inline constexpr std::string_view secretCore = "7Qz9Xw4Kp2";
inline const std::string secret = "ghp_1a2B3c4D5e6F7" + std::string{secretCore} + "8g9H0i1J2k3L4";

inline bool showsSecret(std::string_view bytes)
{
    return bytes.find(secretCore) != std::string_view::npos;
}

/// A fuzzer's bytes, taken from the front. Past their end come zeros.
class Input {
public:
    Input(const std::uint8_t* data, std::size_t size)
        : m_rest{reinterpret_cast<const char*>(data), size}
    {
    }

    [[nodiscard]] bool empty() const { return m_rest.empty(); }
    /// libFuzzer learns a secret from the comparisons that it watches. Such an input proves
    /// nothing.
    [[nodiscard]] bool knowsSecret() const { return showsSecret(m_rest); }

    std::string_view bytes(std::size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }
    std::string_view rest() { return bytes(m_rest.size()); }
    std::string_view upTo(std::string_view mark)
    {
        const std::string_view taken = bytes(m_rest.find(mark));
        bytes(mark.size());
        return taken;
    }

    template <typename Value = std::uint8_t>
    Value take()
    {
        Value value{};
        bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    template <typename Choices>
    auto oneOf(const Choices& choices)
    {
        return choices[take() % choices.size()];
    }

private:
    std::string_view m_rest;
};

/// Ends the process, so that the fuzzer keeps the input.
inline void expect(bool holds, std::string_view promise)
{
    if (holds)
        return;
    std::cerr << "broken: " << promise << '\n';
    std::abort();
}

/// False if the parser refused its input, in the one way that it may.
template <typename Parse>
bool accepts(const Parse& parse)
try {
    parse();
    return true;
} catch (const Error&) {
    return false;
}

/// Until `take` returns true. A size of 0 means all at once.
template <typename Take>
void inPieces(std::string_view bytes, std::size_t size, const Take& take)
{
    size = size == 0 ? bytes.size() : size;
    for (std::size_t at = 0; at < bytes.size() && !take(bytes.substr(at, size));)
        at += size;
}

} // namespace cordon::test
