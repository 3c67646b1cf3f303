#pragma once

#include "engine/io/Pipe.h"

namespace cordon {

/// A pipe that is another, but for what it overrides.
class PipeWrapper : public Pipe {
public:
    explicit PipeWrapper(std::unique_ptr<Pipe> inner) : m_inner{std::move(inner)} {}

    void start(Handlers handlers) override { m_inner->start(std::move(handlers)); }
    void setReading(bool reading) override { m_inner->setReading(reading); }
    void write(std::string_view bytes) override { m_inner->write(bytes); }
    void finish() override { m_inner->finish(); }
    [[nodiscard]] std::size_t queued() const override { return m_inner->queued(); }

private:
    std::unique_ptr<Pipe> m_inner;
};

} // namespace cordon
