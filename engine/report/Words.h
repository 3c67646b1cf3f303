#pragma once

#include "engine/base/Numbers.h"
#include "engine/base/Time.h"

#include <cstdint>
#include <map>
#include <vector>

namespace cordon::report {

/// One language's sentences, from resources/report/, and its way with numbers and dates. A key that
/// it lacks throws: no report falls back to another language. Times are in UTC.
class Words {
public:
    using Values = std::vector<std::pair<std::string, std::string>>;

    /// Throws InvalidInput for a language that has no file.
    explicit Words(const std::string& language);

    [[nodiscard]] const std::string& language() const { return m_language; }
    [[nodiscard]] bool has(const std::string& key) const { return m_forms.contains(key); }
    /// Each value takes the place of its "{name}".
    [[nodiscard]] std::string operator()(const std::string& key, const Values& values = {}) const;
    /// In the singular or plural that `count` needs, which is also the value "{n}".
    [[nodiscard]] std::string counted(const std::string& key, std::int64_t count,
                                      Values values = {}) const;

    [[nodiscard]] std::string number(std::int64_t value) const;
    [[nodiscard]] std::string decimal(double value, int places) const;
    /// As "1.2 M" from a million on.
    [[nodiscard]] std::string roughly(std::int64_t value) const;
    [[nodiscard]] std::string bytes(std::int64_t count) const;
    [[nodiscard]] std::string duration(Duration time) const;
    [[nodiscard]] std::string hours(Duration time) const;
    /// `form` is a key below "time.", such as "date".
    [[nodiscard]] std::string time(TimePoint moment, const std::string& form = "full") const;

private:
    [[nodiscard]] const std::vector<std::string>& formsOf(const std::string& key) const;
    [[nodiscard]] std::string scaled(std::int64_t value, const std::string& units) const;

    std::string m_language;
    std::map<std::string, std::vector<std::string>> m_forms;
};

} // namespace cordon::report
