"""Rewrites `jars.sha256` for `jars.VERSION`. For maintainers, with Maven: `python -m graphdb.server.pin`."""

import hashlib
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from graphdb.server.jars import PINS, VERSION

_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>nearhire</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
    <exclusions>{exclusions}</exclusions>
  </dependency></dependencies>
</project>"""
_EXCLUSION = "<exclusion><groupId>{}</groupId><artifactId>*</artifactId></exclusion>"


def resolve(version: str, repository: Path, without: tuple[str, ...] = ()) -> list[Path]:
    """The jars of that release of Neo4j, downloaded into `repository`. `without` names Maven groups."""
    maven = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", f"-Dmaven.repo.local={repository}"]
    goal = ["dependency:build-classpath", "-DincludeScope=runtime", "-Dmdep.outputFile=classpath"]
    with TemporaryDirectory() as scratch:
        pom = _POM.format(version=version, exclusions="".join(map(_EXCLUSION.format, without)))
        Path(scratch, "pom.xml").write_text(pom)
        subprocess.run([*maven, *goal], cwd=scratch, check=True)
        return list(map(Path, Path(scratch, "classpath").read_text().split(os.pathsep)))


def pin(repository: Path) -> None:
    PINS.write_text(
        "".join(
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()}  {jar.relative_to(repository).as_posix()}\n"
            for jar in sorted(resolve(VERSION, repository))
        )
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        pin(Path(folder))
