"""A wrapper that kills the worker process that it runs in, as running out of memory would."""

import os
import signal

from schemafilter import Wrapper


class FatalWrapper(Wrapper):
    def dying_on(self, page, only_once=None):
        """With the path of a flag file as ``only_once``, the page's next reader survives."""
        self.page, self.flag, self.parent = str(page), only_once, os.getpid()
        return self

    def __reduce__(self):
        state = {"page": self.page, "flag": self.flag, "parent": self.parent}
        return FatalWrapper, (self.data, self.name), state

    def _reading_of(self, page):
        if page.name == self.page and not (self.flag and self.flag.exists()):
            assert os.getpid() != self.parent
            if self.flag:
                self.flag.touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return super()._reading_of(page)
