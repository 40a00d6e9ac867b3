"""Rewrites `jars.sha256` for `jars.VERSION`. For maintainers, with Maven: `python -m graphdb.server.pin`."""

import hashlib
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from graphdb.server.jars import PINS, VERSION

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>nearhire</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>"""


def pin(scratch: Path) -> None:
    repository, classpath = scratch / "repository", scratch / "classpath"
    (scratch / "pom.xml").write_text(_POM)
    maven = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", f"-Dmaven.repo.local={repository}"]
    goal = ["dependency:build-classpath", "-DincludeScope=runtime", f"-Dmdep.outputFile={classpath}"]
    subprocess.run([*maven, *goal], cwd=scratch, check=True)
    PINS.write_text(
        "".join(
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()}  {jar.relative_to(repository).as_posix()}\n"
            for jar in sorted(map(Path, classpath.read_text().split(os.pathsep)))
        )
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        pin(Path(folder))
