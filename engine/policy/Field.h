#pragma once

// For the files that read the TOML of a policy or of an agent's profile, and no others.

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/policy/Layer.h"

#include <toml++/toml.h>

namespace cordon {

constexpr auto hostExample = R"("example.com")";

/// A value in a file. Every failure names the file, the line and the key.
struct Field {
    const toml::node* node;
    const std::string* file;
    std::string key;
    std::string name; ///< The last part of `key`.

    [[nodiscard]] std::string line() const;
    [[nodiscard]] std::string place() const;
    [[noreturn]] void fail(const std::string& problem) const;

    template <typename Value>
    [[nodiscard]] Value as(const std::string& expected) const
    {
        auto value = node->value_exact<Value>();
        if (!value)
            fail("expected " + expected);
        return std::move(*value);
    }

    /// What `convert` makes of the value, whose failures are this field's.
    template <typename Convert>
    [[nodiscard]] auto read(Convert convert, const std::string& example) const
    {
        const std::string text = trimmed(as<std::string>("text in quotes, such as " + example));
        return attempt([&] { return convert(text); });
    }

    template <typename Step>
    [[nodiscard]] auto attempt(Step step) const
    {
        try {
            return step();
        } catch (const Error& error) {
            fail(error.what());
        }
    }

    /// Calls `add` with each item and what `convert` makes of it.
    template <typename Convert, typename Add>
    void readEach(Convert convert, const std::string& example, Add add) const
    {
        for (const Field& item : items("a list, such as [" + example + ']'))
            add(item, item.read(convert, example));
    }

    [[nodiscard]] Setting<bool> flag() const;
    /// A size in quotes, or a plain number of bytes.
    [[nodiscard]] Setting<std::uint64_t> size() const;
    /// More than zero.
    [[nodiscard]] Duration time() const;
    [[nodiscard]] std::vector<HostPattern> hosts() const;
    /// A program and its arguments.
    [[nodiscard]] std::vector<std::string> command() const;

    [[nodiscard]] std::vector<Field> items(const std::string& expected) const;
    /// Those of `[[key]]`.
    [[nodiscard]] std::vector<Field> tables() const;
    /// In the order of the file, so that the first fault is the one reported.
    [[nodiscard]] std::vector<Field> entries() const;
    /// The same, but fails for a key that this table does not have.
    [[nodiscard]] std::vector<Field> members() const;
};

/// `name` stands for the text in messages. Throws Error{Policy}.
[[nodiscard]] toml::table parseDocument(std::string_view text, const std::string& name);
/// False if it names none. Throws Error{Policy} for any but 1.
[[nodiscard]] bool hasKnownVersion(const toml::table& root, const std::string& name);

[[nodiscard]] bool isKeyOf(const std::string& table, const std::string& key);

/// Reads [image].
[[nodiscard]] Policy::Recipe readRecipe(const Field& table);

/// Reads a key of the top level or of [network] that is about the contents of connections.
void readTrafficKey(const Field& field, Layer& layer);

} // namespace cordon
