#pragma once

#include "engine/base/Fd.h"

namespace cordon::guest {

/// The vm tier's own init, which must be the first process. The guest agent runs beside it.
class SystemInit {
public:
    /// Called by the first process, and returns in a child of it, which adopts its own orphans. The
    /// first process waits for start(). `ownName` is the program's first argument.
    explicit SystemInit(char* ownName);

    /// Once the caller has entered the root. Blocks until the system has started.
    void start();
    /// Has it stop its services, and the machine.
    static void powerOff();

private:
    Fd m_go;
};

} // namespace cordon::guest
