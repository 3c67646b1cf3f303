#include "engine/telemetry/Exposition.h"

#include "engine/base/Json.h"
#include "engine/base/Quoting.h"
#include "engine/base/Text.h"

#include <array>
#include <charconv>

namespace cordon {

std::string formatNumber(double number)
{
    std::array<char, 400> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr};
}

void Histogram::observe(double value)
{
    ++m_counts[static_cast<std::size_t>(std::ranges::lower_bound(m_bounds, value)
                                        - m_bounds.begin())];
    m_sum += value;
}

Exposition& Exposition::family(const std::string& name, const char* type, const char* help)
{
    m_family = "cordon_" + name;
    m_text += "# HELP " + m_family + ' ' + help + "\n# TYPE " + m_family + ' ' + type + '\n';
    return *this;
}

void Exposition::add(double value, Labels labels)
{
    write({m_family, std::move(labels), value});
}

void Exposition::add(const Histogram& histogram, const Labels& labels)
{
    double count = 0;
    for (std::size_t at = 0; at < histogram.m_counts.size(); ++at) {
        const bool bounded = at < histogram.m_bounds.size();
        Labels withBound = labels;
        withBound.emplace_back("le", bounded ? formatNumber(histogram.m_bounds[at]) : "+Inf");
        count += histogram.m_counts[at];
        write({m_family + "_bucket", std::move(withBound), count});
    }
    write({m_family + "_sum", labels, histogram.m_sum});
    write({m_family + "_count", labels, count});
}

void Exposition::write(Sample sample)
{
    std::vector<std::string> labels;
    labels.reserve(sample.labels.size());
    for (auto& [name, value] : sample.labels) {
        value = printable(value);
        labels.push_back(name + '=' + doubleQuoted(value));
    }
    m_text += sample.name + (labels.empty() ? "" : '{' + join(labels, ",") + '}') + ' '
              + formatNumber(sample.value) + '\n';
    m_samples.push_back(std::move(sample));
}

Json Exposition::samples() const
{
    Json all = Json::array();
    for (const Sample& sample : m_samples) {
        Json labels = Json::object();
        for (const auto& [name, value] : sample.labels)
            labels[name] = value;
        all.push_back({{"name", sample.name}, {"labels", labels}, {"value", sample.value}});
    }
    return all;
}

} // namespace cordon
