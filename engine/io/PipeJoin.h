#pragma once

#include "engine/io/Pipe.h"

#include <array>

namespace cordon {

/// Joins two pipes, both ways, each waiting for the slower side.
class PipeJoin {
public:
    /// `onDone` may destroy the join.
    PipeJoin(std::unique_ptr<Pipe> first, std::unique_ptr<Pipe> second, Callback onDone);

    /// For a first pipe that told its last owner of its end.
    void noteEndOfFirst();

private:
    struct Side {
        std::unique_ptr<Pipe> pipe;
        bool ended = false;
        bool closed = false;
    };

    void forward(Side& from, Side& to);
    void update();

    std::array<Side, 2> m_sides;
    Callback m_onDone;
};

} // namespace cordon
