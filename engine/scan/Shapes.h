#pragma once

#include "engine/policy/Traffic.h"
#include "engine/scan/Checks.h"
#include "engine/scan/Pattern.h"

namespace cordon {

/// One kind of thing that is scanned for.
struct Shape {
    enum class Class { Keys, Tokens, Personal, Own };

    Class kind = Class::Own;
    std::string name;
    ScanAction action = ScanAction::Record;
    Pattern pattern;
    Check check = nullptr;
    /// Where such a token may log in.
    std::vector<HostPattern> service;

    [[nodiscard]] bool holdsBack() const { return action < ScanAction::Record; }
    [[nodiscard]] bool startsAWord() const
    {
        return kind == Class::Tokens || kind == Class::Personal;
    }
    /// How many of a match's first characters are the same in all, and so no secret.
    [[nodiscard]] std::size_t publicBytes() const { return kind <= Class::Tokens ? 3 : 0; }
    /// As a policy names it: "keys", "tokens", "personal" or "pattern".
    [[nodiscard]] std::string_view className() const;
};

/// All that a policy scans for.
class Shapes {
public:
    /// Throws InvalidInput.
    explicit Shapes(const Traffic& traffic);
    ~Shapes();

    [[nodiscard]] const std::vector<Shape>& all() const { return m_shapes; }
    /// The numbers of those that may match in `text`, found in one pass. Mostly there is none.
    [[nodiscard]] std::vector<std::size_t> suspectsIn(std::string_view text) const;

private:
    class Sieve;

    std::vector<Shape> m_shapes;
    std::unique_ptr<Sieve> m_tokens;
    std::unique_ptr<Sieve> m_others;
};

/// Off if nothing is scanned for.
[[nodiscard]] ScanAction strictestAction(const Traffic::Scan& scan);

} // namespace cordon
