#pragma once

// Both sides of a limit: input at it is taken, and one more is not.

#include "engine/base/Error.h"

#include <QTest>

#include <functional>

namespace cordon::test {

/// The message of the Error that `attempt` throws at this size; empty if it throws none.
inline QString refusalAt(std::size_t size, const std::function<void(std::size_t)>& attempt)
{
    try {
        attempt(size);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

/// `count` pieces, in each of which any "%" is its number.
inline std::string numbered(std::size_t count, std::string_view piece)
{
    std::string text;
    for (std::size_t number = 1; number <= count; ++number) {
        for (const char letter : piece)
            text += letter == '%' ? std::to_string(number) : std::string(1, letter);
    }
    return text;
}

inline std::string padded(std::string text, std::size_t size, char filler)
{
    text.resize(size, filler);
    return text;
}

} // namespace cordon::test

/// `attempt` takes a size. It must pass at `limit`, and throw an Error with these words above it.
#define VERIFY_LIMIT(attempt, limit, words)                                                        \
    do {                                                                                           \
        QCOMPARE(cordon::test::refusalAt((limit), (attempt)), "");                                 \
        const QString said = cordon::test::refusalAt((limit) + 1, (attempt));                      \
        QVERIFY2(said.contains(words), qPrintable("past the limit: " + said));                     \
    } while (false)

/// `isTaken` takes a size. It must hold at `limit`, and not above it.
#define VERIFY_EDGE(isTaken, limit)                                                                \
    do {                                                                                           \
        QVERIFY((isTaken)(limit));                                                                 \
        QVERIFY(!(isTaken)((limit) + 1));                                                          \
    } while (false)
