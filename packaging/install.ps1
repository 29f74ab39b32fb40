# Install ocdoctor into ~\.local\bin, or into $env:OCDOCTOR_INSTALL_DIR.
& {
    $ErrorActionPreference = 'Stop'
    $url = '@RELEASE_URL@'
    $archive = 'ocdoctor-x86_64-pc-windows-msvc.tar.gz'
    $folder = if ($env:OCDOCTOR_INSTALL_DIR) { $env:OCDOCTOR_INSTALL_DIR } else { Join-Path $HOME '.local\bin' }
    $scratch = Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid())
    New-Item -ItemType Directory $scratch | Out-Null
    try {
        foreach ($name in $archive, 'SHA256SUMS') {
            Invoke-WebRequest -UseBasicParsing "$url/$name" -OutFile (Join-Path $scratch $name)
        }
        $sum = (Get-FileHash -Algorithm SHA256 (Join-Path $scratch $archive)).Hash
        if ((Get-Content (Join-Path $scratch 'SHA256SUMS')) -notcontains "$sum  $archive") {
            throw "ocdoctor was not installed: the checksum of $archive is wrong"
        }
        tar -xzf (Join-Path $scratch $archive) -C $scratch ocdoctor.exe
        New-Item -ItemType Directory -Force $folder | Out-Null
        Move-Item -Force (Join-Path $scratch 'ocdoctor.exe') $folder
    } finally {
        Remove-Item -Recurse -Force $scratch
    }
    $path = [Environment]::GetEnvironmentVariable('Path', 'User')
    if (($path -split ';') -notcontains $folder) {
        [Environment]::SetEnvironmentVariable('Path', "$folder;$path", 'User')
    }
    Write-Output "Installed ocdoctor in $folder. Open a new terminal to use it."
}
